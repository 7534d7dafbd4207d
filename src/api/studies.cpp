#include "api/studies.h"

#include <fmt/core.h>

#include "base/text.h"
#include "base/units.h"
#include "pipeline/battery.h"
#include "report/tuning_text.h"
#include "search/strategies/symptoms.h"
#include "task/reading.h"

namespace motesmith::api {
namespace {

Json trial_json(const Trial& trial) {
  Json fields{{"number", trial.number},
              {"state", to_string(trial.state)},
              {"params", motesmith::json_of(trial.params)},
              {"score", trial.score}};
  for (const auto& [name, value] : trial.tuned) fields["params"][name] = value;
  fields.update(json_of(trial.costs));
  fields.update(Json{{"float_score", trial.float_score},
                     {"estimate_fits", trial.estimate_fits},
                     {"extends", trial.extends},
                     {"fold_scores", trial.fold_scores},
                     {"epochs", trial.epochs},
                     {"detail", trial.detail},
                     {"measures", trial.measures},
                     {"violations", trial.violations},
                     {"parent", trial.reason.parent},
                     {"reason", trial.reason.text},
                     {"rules", trial.rules.empty() ? Json() : Json(trial.rules)}});
  return fields;
}

void add_program_progress(const SearchStatus& status, Progress& progress) {
  if (const auto& best = status.best) {
    progress.status += fmt::format(
        ", best {} ({} RAM, {} flash, {})", percent(*best->score), format_bytes(best->costs->ram_bytes),
        format_bytes(best->costs->flash_bytes), format_seconds(best->costs->latency_s));
  }
  const TextTable table = trial_table(status.news);
  for (size_t i = 1; i < table.size(); ++i) {
    const std::vector<std::string>& row = table[i];
    const bool is_best = status.best && status.best->number == status.news[i - 1].number;
    const std::string note = is_best ? "best so far"
                             : status.news[i - 1].state == TrialState::stopped || row.size() < 8 ? ""
                                                                                                 : row[7];
    progress.trials.push_back(fmt::format("trial {:<4}{:<11}{:>6}{:>11} RAM{:>11} flash{:>10}  {}{}", row[0],
                                          row[1], row[2], row[3], row[4], row[5], row[6],
                                          note.empty() ? "" : "; " + note));
  }
}

void add_tuning_progress(const SearchStatus& status, Progress& progress) {
  if (status.best) progress.status += ", best " + outcome_text(*status.best);
  for (const Trial& trial : status.news) {
    const bool is_best = status.best && status.best->number == trial.number;
    const std::string note = is_best ? "best so far" : trial.detail;
    progress.trials.push_back(printable(
        fmt::format("trial {:<4}{:<11}{:>12}  {}{}", trial.number, to_string(trial.state),
                    outcome_text(trial), params_text(trial.params), note.empty() ? "" : "; " + note)));
  }
}

// What a recording with no header must have, in order.
std::vector<std::string> columns_of(const Setup& setup) {
  const std::vector<std::string> named =
      reading_from_toml(setup.reading, setup.filter ? setup.kind : Kind::classify).columns;
  return named.empty() ? setup.channels : named;
}

}  // namespace

Json results_json(const Results& results) {
  Json trials = Json::array(), front = Json::array(), best;
  for (const Trial& trial : results.trials) trials.push_back(trial_json(trial));
  for (const Trial& trial : results.front) front.push_back(trial.number);
  if (results.best) best = trial_json(*results.best);
  if (const auto life = battery_life(results)) best["battery_days"] = life->days;
  if (const auto& verdict = results.verdict) {
    best["test"] = json_of(verdict->figures);
    best["test"].update(Json{{"windows", verdict->windows}, {"confusion", verdict->confusion}});
    for (const auto& [kind, parts] : verdict->findings.parts) {
      for (const PartScore& part : parts)
        best["test_by"][kind].push_back(
            {{"name", part.name}, {"count", part.count}, {"measures", part.measures}});
    }
    best["device_matches_host"] = verdict->device_windows > 0 ? Json(verdict->device_matches_host) : Json();
    best["device_windows"] = verdict->device_windows;
  }
  const Setup& setup = results.setup;
  Json fields =
      setup.is_tuning ? Json::object() : Json{{"board", setup.board_name},    {"kind", kind_name(setup.kind)},
                                              {"metric", setup.metric},       {"labels", setup.labels},
                                              {"columns", columns_of(setup)}, {"split", setup.split_method},
                                              {"warnings", setup.warnings}};
  fields.update(
      Json{{"trials", trials}, {"pareto", front}, {"hypervolume", results.hypervolume}, {"best", best}});
  return fields;
}

void override_limits(Limits& limits, const Quantity& ram, const Quantity& flash, const Quantity& latency,
                     const Quantity& energy) {
  if (ram) limits.ram_bytes = parse_bytes(*ram, "--ram");
  if (flash) limits.flash_bytes = parse_bytes(*flash, "--flash");
  if (latency) limits.latency_s = parse_seconds(*latency, "--latency");
  if (energy) limits.energy_uj = parse_microjoules(*energy, "--energy");
}

void override_settings(SearchSettings& settings, const StudyOptions& options) {
  StrategySettings& strategy = settings.strategy;
  strategy.seed = options.seed.value_or(strategy.seed);
  strategy.name = options.strategy.value_or(strategy.name);
  if (std::ranges::count(strategy_names(), strategy.name) == 0)
    throw InputError("--strategy", fmt::format("there is no \"{}\"", strategy.name),
                     suggest(strategy.name, strategy_names()));
  if (options.jobs) settings.jobs = options.jobs;
  if (options.start_from) settings.start_from = options.start_from;
  // A budget among the flags replaces the file's whole budget, so --trials alone never stops at the file's
  // time.
  if (options.time || options.trials) {
    settings.trials = options.trials;
    settings.time_s = options.time ? std::optional(parse_seconds(*options.time, "--time")) : std::nullopt;
  }
  if (settings.trials.value_or(1) < 1)
    throw InputError("--trials", "a search needs a trial", "Give 1 or more.");
  if (settings.jobs.value_or(1) < 1 || settings.jobs.value_or(1) > 1024)
    throw InputError("--jobs", "out of range", "Give 1 to 1024.");
}

SearchWatcher watcher_for(const StudyOptions& options, bool is_tuning) {
  return [on_progress = options.on_progress, is_tuning](const SearchStatus& status) {
    if (!on_progress) return true;
    Progress progress{std::min(status.share_done, 1.0),
                      fmt::format("{:.0f} s, {} trials", status.elapsed_s, status.trials)};
    (is_tuning ? add_tuning_progress : add_program_progress)(status, progress);
    return on_progress(progress);
  };
}

void leave_rules(const StrategySettings& settings, const Path& run) {
  const TextFile rules = default_tuning_rules();
  if (settings.name == "tuner" && !settings.rules && !is_taken(run / rules.name))
    write_file(run / rules.name, rules.text);
}

}  // namespace motesmith::api
