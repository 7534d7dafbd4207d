#include "report/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/text.h"
#include "base/units.h"
#include "deploy/publish.h"
#include "models/settings.h"
#include "report/energy_text.h"

namespace motesmith {
namespace {

std::string state_text(const Costs& costs, int64_t ram_limit_bytes) {
  if (costs.state_bytes == 0) return "";
  const std::string state = format_bytes(costs.state_bytes);
  if (!costs.includes_state) {
    return fmt::format("; streaming would keep {} more{}", state,
                       costs.has_room_to_stream ? "" : ", which this board lacks, so pass whole windows");
  }
  return fmt::format(", and {} of streaming state{}", state,
                     costs.ram_bytes > ram_limit_bytes ? ", which this study did not hold to the limit" : "");
}

std::string load_text(const Costs& costs) {
  if (costs.lacks_stride())
    return "not known: an earlier release costed only the slowest call. A search with --start-from gives it";
  const std::string cycles = fmt::format("{} cycles from one result to the next, {}",
                                         with_commas(costs.stride_cycles), feeding_text(costs));
  if (costs.cpu_load == 0) return fmt::format("{} ({})", cycles, costs.source);
  return fmt::format("{:.3g}% of the core ({}, {})", 100 * costs.cpu_load, cycles, costs.source);
}

TextTable baseline_facts(const std::vector<Baseline>& baselines, const std::string& metric,
                         const std::string& leading) {
  TextTable facts;
  for (const auto& [name, score, test] : baselines) {
    const std::string& shown = test.contains(leading) ? leading : metric;
    std::string figures =
        test.contains(shown) ? figure_text(shown, test.at(shown).value) + " on the same test" : "";
    if (shown == metric)
      figures += (figures.empty() ? "" : ", and ") + figure_text(metric, score) + " on validation data";
    facts.push_back({facts.empty() ? "Baselines" : "", fmt::format("\"{}\" has {}", name, figures)});
  }
  return facts;
}

}  // namespace

TextTable facts_of(const std::map<std::string, Figure>& figures, const std::string& name) {
  std::vector<std::pair<std::string, Figure>> ordered(figures.begin(), figures.end());
  std::ranges::stable_sort(ordered, {}, [](const auto& entry) { return metric_rank(entry.first); });
  TextTable facts;
  for (const auto& [metric, figure] : ordered) {
    const bool has_interval = figure.low < figure.high && metric != "events";
    const std::string interval = fmt::format(" (95% interval {} to {})", figure_text(metric, figure.low),
                                             figure_text(metric, figure.high));
    facts.push_back({facts.empty() ? name : "",
                     fmt::format("{} {}{}", figure_text(metric, figure.value),
                                 metric == "events" && figure.value == 1 ? "event" : metric_name(metric),
                                 has_interval ? interval : "")});
  }
  return facts;
}

std::string state_counts(const std::vector<Trial>& trials) {
  std::map<TrialState, int> counts;
  for (const Trial& trial : trials) ++counts[trial.state];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [state, count] : counts) parts.push_back(fmt::format("{} {}", count, to_string(state)));
  return parts.empty() ? "none yet" : join(parts);
}

std::string front_name(const Results& results) {
  std::vector<std::string> names;
  for (const Aim& aim : results.setup.goal.aims) {
    if (aim.is_on_front) names.push_back(aim.name == "ram" ? "RAM" : aim.name);
  }
  return "Pareto front of " + join(names);
}

std::string front_heading(const Results& results) {
  return fmt::format("{}, with a hypervolume of {:.4g}", front_name(results), results.hypervolume);
}

std::string note_on(const Trial& trial) {
  const std::string detail = trial.detail.substr(0, trial.detail.find('\n'));
  return detail + (detail.empty() || trial.reason.text.empty() ? "" : ". ") + trial.reason.text;
}

TextTable without_empty_notes(TextTable table) {
  if (std::all_of(table.begin() + 1, table.end(), [](const auto& row) { return row.back().empty(); })) {
    for (auto& row : table) row.pop_back();
  }
  return table;
}

TextTable trial_table(const std::vector<Trial>& trials, const KindHandler& kind) {
  TextTable table{{"Trial", "State", "Score", "RAM", "Flash", "Latency", "Program", "Note"}};
  for (const Trial& trial : trials) {
    const auto& costs = trial.costs;
    table.push_back({std::to_string(trial.number), to_string(trial.state),
                     trial.score ? percent(*trial.score) : "-", costs ? format_bytes(costs->ram_bytes) : "-",
                     costs ? format_bytes(costs->flash_bytes) : "-",
                     costs && costs->cycles > 0 ? format_seconds(costs->latency_s) : "-",
                     describe_trial(kind, trial) +
                         (trial.extends ? fmt::format(", trial {} for {} epochs", *trial.extends,
                                                      integer_at(trial.params, "training.epochs"))
                                        : ""),
                     note_on(trial)});
  }
  return without_empty_notes(table);
}

TextTable facts_of(const Costs& costs, int64_t ram_limit_bytes, int64_t flash_limit_bytes) {
  const bool is_estimated = costs.source == "estimated";
  TextTable facts{
      {"RAM", fmt::format("{} of {}, {}{}", format_bytes(costs.ram_bytes), format_bytes(ram_limit_bytes),
                          is_estimated ? "with an estimated stack" : "stack included",
                          state_text(costs, ram_limit_bytes))},
      {"Flash", fmt::format("{} of {}, {}", format_bytes(costs.flash_bytes), format_bytes(flash_limit_bytes),
                            is_estimated ? "estimated" : "in the linked image")},
      {"Latency",
       fmt::format("{}{} ({} cycles, {})", format_seconds(costs.latency_s),
                   is_estimated ? "" : " at the slowest seen", with_commas(costs.cycles), costs.source)}};
  if (costs.includes_state || costs.cpu_load > 0) facts.push_back({"Load", load_text(costs)});
  facts.push_back({"Energy", energy_text(costs)});
  return facts;
}

TextTable facts_of_best(const Results& results, const KindHandler& kind) {
  const Setup& setup = results.setup;
  const ProgramSetup& program = results.program();
  const KindSummary summary = kind.summary(results);
  const Trial& best = results.best.value();
  const Costs& costs = best.costs.value();
  const size_t folds = best.fold_scores.size();
  const std::string over = folds == 0 ? "" : fmt::format(", over {} fold{}", folds, folds == 1 ? "" : "s");
  const std::string& first =
      best.measures.contains(summary.leading_metric) ? summary.leading_metric : setup.metric;
  TextTable facts{
      {"Validation",
       fmt::format("{} {}{}{}{}",
                   first == setup.metric ? percent(*best.score) : figure_text(first, best.measures.at(first)),
                   metric_name(first), summary.validation_note, over,
                   results.trials.size() > 1 ? "; the best of many, so a little high" : "")}};
  for (const int member : best.members) {
    const auto trial = std::ranges::find(results.trials, member, &Trial::number);
    if (trial != results.trials.end() && trial->score)
      facts.push_back({"", fmt::format("{} alone for trial {}, {}", percent(*trial->score), member,
                                       describe_trial(kind, *trial))});
  }
  const bool has_command = setup.identity.contains("objective.command");
  std::vector<std::pair<std::string, double>> measures(best.measures.begin(), best.measures.end());
  std::ranges::stable_sort(measures, {}, [](const auto& measure) { return metric_rank(measure.first); });
  for (const auto& [name, value] : measures) {
    const auto has_it = [&name = name](const ConstraintNote& note) {
      return std::ranges::count(note.figures, name) > 0;
    };
    const bool is_ours = !has_command || std::ranges::any_of(program.constraints, has_it) ||
                         (find_metric(name) && find_metric(name)->is_validated);
    if (name != setup.metric && name != first)
      facts.push_back({"", is_ours ? figure_text(name, value) + " " + metric_name(name)
                                   : fmt::format("{} {}, from objective.command", to_string(value), name)});
  }
  if (best.float_score)
    facts.push_back({"", fmt::format("{} in float, before quantisation", percent(*best.float_score))});
  if (const auto& test_result = results.test_result) {
    facts.push_back({"Test", fmt::format("{} {} that the search never saw", with_commas(test_result->windows),
                                         summary.examples)});
    std::ranges::copy(facts_of(test_result->figures, ""), std::back_inserter(facts));
    std::ranges::copy(summary.test_facts, std::back_inserter(facts));
    std::ranges::copy(baseline_facts(test_result->baselines, setup.metric, summary.leading_metric),
                      std::back_inserter(facts));
    if (is_no_better_than_constant(results))
      facts.push_back(
          {"Warning", "the test does not show that this program is better than a constant answer"});
  } else {
    facts.push_back({"Test", "not run yet; repeat the search command to finish it"});
  }
  facts.push_back({"Split", program.split_method});
  for (const std::string& warning : setup.warnings) facts.push_back({"Warning", warning});
  std::ranges::copy(summary.method_facts, std::back_inserter(facts));
  if (!setup.goal.is_score_alone() || setup.goal.aims.at(0).limit)
    facts.push_back({"Objective", to_string(setup.goal)});

  std::ranges::copy(facts_of(costs, program.ram_limit_bytes, program.flash_limit_bytes),
                    std::back_inserter(facts));
  std::ranges::copy(battery_facts(results), std::back_inserter(facts));
  if (program.parameter_limit_bytes > 0)
    facts.push_back({"Parameters", format_bytes(costs.parameter_bytes) + " of " +
                                       format_bytes(program.parameter_limit_bytes)});
  if (const auto& test_result = results.test_result; test_result && test_result->device_windows > 0) {
    facts.push_back(
        {"Device", fmt::format("{} {} equals the host bit for bit on {} test {}",
                               costs.source == "measured" ? "the physical" : costs.source, program.board_name,
                               with_commas(test_result->device_windows), summary.examples)});
  }
  return facts;
}

}  // namespace motesmith
