#include "report/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/text.h"
#include "base/units.h"
#include "deploy/publish.h"
#include "windowed/recipe.h"
#include "report/energy_text.h"

namespace motesmith {
namespace {

// The measures that a trial may have, with no constraints and no command of the user's.
constexpr std::array kTrialMetrics{
    "balanced_accuracy", "accuracy", "auc",  "r2",        "event_f1", "delay_s", "false_alarms_per_hour",
    "f1_against_rules",  "mota",     "idf1", "mota_idf1", "ate_m",    "rte_m",   "fused_ate_m",
    "gps_ate_m",         "coverage"};

size_t characters(const std::string& text) {
  return std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; });
}

// Empty for a program with no threshold.
std::string threshold_text(const Setup& setup, const std::vector<std::vector<int>>& confusion) {
  const auto total = [](const std::vector<int>& row) { return std::reduce(row.begin(), row.end()); };
  if (setup.kind == Kind::anomaly && total(confusion.at(1)) == 0) {
    return fmt::format(
        "alarms on {} of {} normal test windows; the test data has no anomalies, and so no AUC",
        with_commas(confusion[0].at(1)), with_commas(total(confusion[0])));
  }
  if (setup.kind == Kind::anomaly) {
    return fmt::format("alarms on {} of {} normal test windows, and on {} of {} anomalous ones",
                       with_commas(confusion.at(0).at(1)), with_commas(total(confusion[0])),
                       with_commas(confusion.at(1).at(1)), with_commas(total(confusion[1])));
  }
  if (!setup.answers_unknown) return "";
  int unknown = 0;
  for (const std::vector<int>& row : confusion) unknown += row.back();
  return with_commas(unknown) + " test windows were answered \"unknown\", and count as wrong";
}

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

}  // namespace

std::string percent(double share) { return fmt::format("{:.1f}%", 100 * share); }

std::string with_commas(int64_t number) {
  std::string text = std::to_string(number);
  for (ptrdiff_t at = std::ssize(text) - 3; at > 0; at -= 3) text.insert(at, ",");
  return text;
}

std::string metric_name(const std::string& metric) {
  const std::map<std::string, std::string> names{
      {"balanced_accuracy", "balanced accuracy"},
      {"auc", "AUC"},
      {"recording_auc", "AUC of recordings' mean scores"},
      {"r2", "R²"},
      {"event_f1", "event F1"},
      {"delay_s", "seconds of delay"},
      {"false_alarms_per_hour", "false alarms an hour"},
      {"f1_against_rules", "event F1 against the rules"},
      {"mota", "MOTA"},
      {"idf1", "IDF1"},
      {"mota_idf1", "mean of MOTA and IDF1"},
      {"f1", "mean F1"},
      {"exact_match", "exactly right"},
      {"label_accuracy", "of labels right"},
      {"recall", "recall at the shipped threshold"},
      {"false_positive_rate", "false positives at the shipped threshold"},
      {"fpr_at_recall", "false positives at the recall asked for"},
      {"known_accuracy", "accuracy with no answer \"unknown\""},
      {"known_refused", "of known windows answered \"unknown\""},
      {"unlabelled_known", "of unlabelled windows taken as known"},
      {"unknown_recall", "of unknown windows answered \"unknown\""},
      {"unknown_fpr95", "of unknown windows pass where 95% of known ones do"},
      {"unknown_auc", "AUC of known against unknown"},
      {"attacked_accuracy", "accuracy under attack"},
      {"agreement", "agreement under attack"},
      {"path_accuracy", "path accuracy"},
      {"ate_m", "trajectory error with no fixes"},
      {"rte_m", "relative trajectory error with no fixes"},
      {"fused_ate_m", "trajectory error with fixes"},
      {"gps_ate_m", "trajectory error of holding the last fix"},
      {"coverage", "of true positions within the filter's 95% ellipse"},
      {"rmse", "RMSE"},
      {"mae", "mean absolute error"}};
  if (constexpr std::string_view kEnding = "_violations"; metric.ends_with(kEnding))
    return "violations of " + metric.substr(0, metric.size() - kEnding.size());
  if (metric.starts_with("f1 of ")) return "F1" + metric.substr(2);
  return names.contains(metric) ? names.at(metric) : metric;
}

std::string figure_text(const std::string& metric, double value) {
  if (metric.ends_with("te_m")) return fmt::format("{:.3g} m", value);
  const bool is_amount =
      std::ranges::count(std::array{"rmse", "mae", "delay_s", "false_alarms_per_hour", "events"}, metric) > 0;
  return is_amount ? fmt::format("{:.4g}", value) : percent(value);
}

TextTable facts_of(const std::map<std::string, Figure>& figures, const std::string& name) {
  // Those of events come first, and those of constraints last.
  std::vector<std::pair<std::string, Figure>> ordered(figures.begin(), figures.end());
  std::ranges::stable_sort(ordered, {}, [](const auto& entry) {
    constexpr std::array kFirst{"events",      "event_f1",     "f1 of ",
                                "delay_s",     "false_alarms", "mota",
                                "idf1",        "accuracy",     "balanced_accuracy",
                                "exact_match", "f1",           "label_accuracy",
                                "mae",         "r2",           "rmse",
                                "path_",       "fused_",       "gps_",
                                "ate_",        "rte_"};
    return std::ranges::find_if(kFirst, [&](const char* start) { return entry.first.starts_with(start); }) -
           kFirst.begin();
  });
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

TextTable trial_table(const std::vector<Trial>& trials) {
  TextTable table{{"Trial", "State", "Score", "RAM", "Flash", "Latency", "Program", "Note"}};
  for (const Trial& trial : trials) {
    const auto& costs = trial.costs;
    table.push_back(
        {std::to_string(trial.number), to_string(trial.state), trial.score ? percent(*trial.score) : "-",
         costs ? format_bytes(costs->ram_bytes) : "-", costs ? format_bytes(costs->flash_bytes) : "-",
         costs && costs->cycles > 0 ? format_seconds(costs->latency_s) : "-",
         describe(trial.params) + (trial.extends ? fmt::format(", trial {} for {} epochs", *trial.extends,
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

TextTable facts_of_best(const Results& results) {
  const Setup& setup = results.setup;
  const Trial& best = results.best.value();
  const Costs& costs = best.costs.value();
  const char* proviso = setup.metric == kEventMetric ? ""
                        : setup.makes_faults         ? " against simulated faults"
                        : setup.answers_unknown      ? " with no answer \"unknown\""
                                                     : "";
  const size_t folds = best.fold_scores.size();
  const std::string over = folds == 0 ? "" : fmt::format(", over {} fold{}", folds, folds == 1 ? "" : "s");
  const char* runs = setup.kind == Kind::track ? "frames" : "windows";
  TextTable facts{{"Validation",
                   fmt::format("{} {}{}{}{}", percent(*best.score), metric_name(setup.metric), proviso, over,
                               results.trials.size() > 1 ? "; the best of many, so a little high" : "")}};
  const bool has_command = setup.identity.contains("objective.command");
  for (const auto& [name, value] : best.measures) {
    const auto has_it = [&name = name](const ConstraintNote& note) {
      return std::ranges::count(note.figures, name) > 0;
    };
    const bool is_ours = !has_command || std::ranges::any_of(setup.constraints, has_it) ||
                         std::ranges::count(kTrialMetrics, name) > 0;
    if (name != setup.metric)
      facts.push_back({"", is_ours ? figure_text(name, value) + " " + metric_name(name)
                                   : fmt::format("{} {}, from objective.command", to_string(value), name)});
  }
  if (best.float_score)
    facts.push_back({"", fmt::format("{} in float, before quantisation", percent(*best.float_score))});
  if (const auto& test_result = results.test_result) {
    facts.push_back(
        {"Test", fmt::format("{} {} that the search never saw", with_commas(test_result->windows), runs)});
    std::ranges::copy(facts_of(test_result->figures, ""), std::back_inserter(facts));
    if (const std::string crossings = threshold_text(setup, test_result->confusion); !crossings.empty())
      facts.push_back({"Threshold", crossings});
  } else {
    facts.push_back({"Test", "not run yet; repeat the search command to finish it"});
  }
  facts.push_back({"Split", setup.split_method});
  for (const std::string& warning : setup.warnings) facts.push_back({"Warning", warning});
  if (const auto& filter = setup.filter) {
    facts.push_back(
        {"Heading",
         fmt::format(
             "with no fixes, a path starts at the true position, turned to fit the truth's first {:g} s",
             filter->span_s)});
    if (!filter->fixes.empty())
      facts.push_back({"Fixes", filter->fixes + "; the filter takes nothing from the truth"});
  }
  if (!setup.goal.is_score_alone() || setup.goal.aims.at(0).limit)
    facts.push_back({"Objective", to_string(setup.goal)});

  std::ranges::copy(facts_of(costs, setup.ram_limit_bytes, setup.flash_limit_bytes),
                    std::back_inserter(facts));
  std::ranges::copy(battery_facts(results), std::back_inserter(facts));
  if (setup.parameter_limit_bytes > 0)
    facts.push_back({"Parameters", format_bytes(costs.parameter_bytes) + " of " +
                                       format_bytes(setup.parameter_limit_bytes)});
  if (const auto& test_result = results.test_result; test_result && test_result->device_windows > 0) {
    facts.push_back({"Device", fmt::format("{} {} equals the host bit for bit on {} test {}",
                                           costs.source == "measured" ? "the physical" : costs.source,
                                           setup.board_name, with_commas(test_result->device_windows), runs)});
  }
  return facts;
}

std::string aligned(const TextTable& table, std::string_view indent) {
  std::vector<size_t> widths;
  for (const auto& row : table) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], characters(row[i]));
  }
  std::string text;
  for (const auto& row : table) {
    std::string line(indent);
    for (size_t i = 0; i < row.size(); ++i)
      line += row[i] + std::string(widths[i] + 2 - characters(row[i]), ' ');
    line = printable(line);
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

std::string shell_word(const std::string& text) {
  if (text.starts_with('-')) return shell_word("./" + text);
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("_-./").find(c) != std::string::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return text;
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? "'\\''" : std::string(1, c);
  return word + "'";
}

}  // namespace motesmith
