#include <fmt/core.h>
#include <unistd.h>

#include <sstream>

#include "api/notices.h"
#include "api/search_results.h"
#include "api/studies.h"
#include "base/file_trail.h"
#include "base/process.h"
#include "base/units.h"
#include "cluster/dask.h"
#include "cluster/task_bundle.h"
#include "cluster/worker.h"
#include "problem/search_loop.h"
#include "problem/stored_programs.h"
#include "report/html.h"
#include "report/wording.h"
#include "trials/tuning.h"
#include "windowed/training/cross_validation.h"

namespace motesmith::api {
namespace {

constexpr double kDefaultTimeS = 120;

std::string python_for(const SearchOptions& options) {
  const char* named = std::getenv("MOTESMITH_PYTHON");
  return options.python.value_or(named && *named ? named : "python3");
}

Task task_for(const SearchOptions& options) {
  Task task = load_task(options.source);
  task.data.path = options.data.value_or(task.data.path);
  task.board = options.board.value_or(task.board);
  if (options.on) task.measure_on = parse_measure_on(*options.on, "--on");
  override_limits(task.limits, options.ram, options.flash, options.latency, options.energy);
  if (options.load) task.limits.load = parse_load(*options.load, "--load");
  override_settings(task.search, options);
  if (!task.search.time_s && !task.search.trials) task.search.time_s = kDefaultTimeS;
  return task;
}

}  // namespace

Answer search(const SearchOptions& options) {
  const Stopwatch start;
  check_report_is_ours(options.out / "report.html");
  const FileTrail trail;
  const std::unique_ptr<Problem> loaded = load_problem(task_for(options));
  const Problem& problem = *loaded;
  std::vector<std::string> warnings = problem.warnings();
  if (!has_toolchain(problem.board)) warnings.push_back(estimate_warning(problem.board));
  std::ranges::copy(estimator_warnings(problem.limits.estimator.get()), std::back_inserter(warnings));
  if (const auto& battery = problem.task.battery;
      battery && battery->every_s == 0 && problem.setup().program.value().rate_hz == 0)
    warnings.emplace_back("the data has no rate, so battery life needs battery.every, the time between runs");
  Notices notices(options.on_warning);
  std::ranges::for_each(warnings, notices.notifier());
  const std::unique_ptr<StudyView> view = program_view(problem.handler);
  const auto watch = [&notices, watcher = watcher_for(options, *view)](const SearchStatus& status) {
    notices.deliver();
    return watcher(status);
  };
  const std::unique_ptr<Executor> cluster =
      options.cluster ? open_dask({*options.cluster, python_for(options)}, problem,
                                  pack_bundle(problem, options.source, trail.files()), notices.notifier())
                      : nullptr;
  const auto [results, published, is_exhausted, lock] = run_search(
      problem, {options.out, start, warnings, options.trusts}, watch, notices.notifier(), cluster.get());
  leave_rules(problem.task.search.strategy, options.out);
  Answer made = leave_results(problem, results, published, options.out, warnings, notices.notifier(),
                              {{"exhausted", is_exhausted}});
  if (is_exhausted) made.text.insert(0, kExhaustedNote);
  return made;
}

void work_for_cluster() { serve_cluster(STDIN_FILENO, load_problem); }

Answer tune(const TuneOptions& options) {
  Tuning tuning = load_tuning(options.source);
  override_settings(tuning.search, options);
  if (options.trial_time) tuning.trial_time_s = parse_seconds(*options.trial_time, "--trial-time");
  if (!tuning.search.trials && !tuning.search.time_s)
    throw InputError("motesmith tune", "it has no budget", "Add --trials or --time.");
  if (options.command.empty())
    throw InputError("motesmith tune", "no command is given", "Add it at the end, after --.");
  const std::unique_ptr<StudyView> view = tuning_view();
  const auto [results, is_exhausted] =
      run_tuning(tuning, options.command, options.out, watcher_for(options, *view));
  leave_rules(tuning.search.strategy, options.out);
  Json fields = results_json(results);
  fields["exhausted"] = is_exhausted;
  return answer(fields, (is_exhausted ? kExhaustedNote : "") + view->summary(results, {}));
}

Answer show(const Path& run) {
  const Results results = read_results(Study::open(run));
  return answer(results_json(results), view_of(results.setup)->overview(results));
}

Answer report(const Path& run, Reader reader, bool trusts) {
  const Study study = Study::open(run, trusts);
  const Results results = read_results(study);
  return {answer(results_json(results), "").json,
          html_report(
              view_of(results.setup)
                  ->page(study, results, reader == Reader::in_python ? std::nullopt : std::optional(run)))};
}

Answer cross_validate(const Path& source, const Path& run, const std::optional<Path>& data,
                      std::optional<int> number) {
  const Results results = read_results(Study::open(run));
  const Trial& trial = choose_trial(results, number, run.string());
  const KindHandler& kind = handler_of(results.program().kind);
  if (!kind.can_cross_validate())
    throw InputError(run.string(), "a study of tracking or odometry has no groups to refit without",
                     "Search again with other sequences or journeys in split.test_groups.");
  const std::map<std::string, std::string>& identity = results.setup.identity;
  const std::unique_ptr<Problem> loaded =
      load_problem(task_for({{.source = source, .seed = std::stoull(identity.at("the seed"))},
                             data,
                             results.program().board,
                             fmt::format("{}B", results.program().ram_limit_bytes)}));
  const Setup now = loaded->setup();
  for (const char* part : {kDataHash, "data.window", "objective.metric"}) {
    if (now.identity.at(part) == identity.at(part)) continue;
    throw InputError(source.string(),
                     fmt::format("the study was searched with other settings: {} differs", part),
                     "Give the task and the data that the search had.");
  }
  const auto& problem = dynamic_cast<const WindowProblem&>(*loaded);
  std::vector<Trial> members;
  for (const int member : trial.members.empty() ? std::vector{trial.number} : trial.members)
    members.push_back(choose_trial(results, member, run.string()));
  const CrossValidation found =
      leave_each_group_out(problem, members, problem.task.search.jobs.value_or(available_cores()));
  Json groups = Json::array();
  TextTable table{{"Group", "Windows", metric_name(problem.task.window_metric), "In the search"}};
  for (const GroupScore& group : found.groups) {
    groups.push_back({{"group", group.group},
                      {"windows", group.windows},
                      {"score", group.score},
                      {"was_test", group.was_test}});
    table.push_back({group.group, with_commas(group.windows),
                     std::isnan(group.score) ? "-" : percent(group.score),
                     group.was_test ? "test" : "training"});
  }
  return answer(
      {{"trial", trial.number},
       {"metric", problem.task.window_metric},
       {"groups", groups},
       {"pooled", json_of(found.figures)}},
      fmt::format(
          "Trial {}, {}, fitted without each group in turn:\n{}\n{}"
          "The search chose these settings on the training groups, so their scores are a little high.\n",
          trial.number, describe_trial(kind, trial), aligned(table),
          aligned(facts_of(found.figures, "Together"))));
}

}  // namespace motesmith::api
