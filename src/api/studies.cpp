#include "api/studies.h"

#include <fmt/core.h>

#include "base/text.h"
#include "base/units.h"
#include "problem/battery.h"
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
                     {"members", trial.members},
                     {"ranking_score", trial.ranking_score},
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

// What a recording with no header must have, in order.
std::vector<std::string> columns_of(const ProgramSetup& setup) {
  const std::vector<std::string> named =
      reading_from_toml(setup.reading, task_kind(setup.kind).target_type).columns;
  return named.empty() ? setup.channels : named;
}

Json baselines_json(const std::vector<Baseline>& baselines) {
  Json list = Json::array();
  for (const Baseline& baseline : baselines)
    list.push_back({{"name", baseline.name}, {"score", baseline.score}, {"test", json_of(baseline.test)}});
  return list;
}

}  // namespace

Json results_json(const Results& results) {
  Json trials = Json::array(), front = Json::array(), best;
  for (const Trial& trial : results.trials) trials.push_back(trial_json(trial));
  for (const Trial& trial : results.front) front.push_back(trial.number);
  if (results.best) best = trial_json(*results.best);
  if (const auto life = battery_life(results)) best["battery_days"] = life->days;
  if (const auto& test_result = results.test_result) {
    best["test"] = json_of(test_result->figures);
    best["test"].update(Json{{"windows", test_result->windows}, {"confusion", test_result->confusion}});
    for (const auto& [kind, parts] : test_result->parts) {
      for (const PartScore& part : parts)
        best["test_by"][kind].push_back(
            {{"name", part.name}, {"count", part.count}, {"measures", part.measures}});
    }
    best["device_matches_host"] =
        test_result->device_windows > 0 ? Json(test_result->device_matches_host) : Json();
    best["device_windows"] = test_result->device_windows;
    best["no_better_than_constant"] = is_no_better_than_constant(results);
  }
  Json fields = Json::object();
  if (const auto& program = results.setup.program) {
    fields = {{"board", program->board_name},      {"kind", program->kind},
              {"metric", results.setup.metric},    {"labels", program->labels},
              {"columns", columns_of(*program)},   {"split", program->split_method},
              {"warnings", results.setup.warnings}};
  }
  if (const auto& test = results.test_result; test && !test->baselines.empty())
    fields["baselines"] = baselines_json(test->baselines);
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

SearchWatcher watcher_for(const StudyOptions& options, const StudyView& view) {
  return [on_progress = options.on_progress, &view](const SearchStatus& status) {
    if (!on_progress) return true;
    Progress progress{std::min(status.share_done, 1.0),
                      fmt::format("{:.0f} s, {} trials", status.elapsed_s, status.trials)};
    view.add_progress(status, progress);
    return on_progress(progress);
  };
}

void leave_rules(const StrategySettings& settings, const Path& run) {
  const TextFile rules = default_tuning_rules();
  if (traits_of(settings).has_rules_file && !settings.rules && !is_taken(run / rules.name))
    write_file(run / rules.name, rules.text);
}

}  // namespace motesmith::api
