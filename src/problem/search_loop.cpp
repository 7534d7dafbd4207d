#include "problem/search_loop.h"

#include <algorithm>
#include <cmath>

#include "base/process.h"
#include "compile/interpreter.h"
#include "problem/final_test.h"
#include "problem/stored_programs.h"
#include "tracking/tracking_problem.h"
#include "trials/user_command.h"
#include "windowed/window_problem.h"

namespace motesmith {
namespace {

// Rates in the device's cycles for a second of ours, by which the end of a search is planned. The first is
// cautious. The second stands in for rules and trackers, which timing one run on the host leaves out.
constexpr double kEmulatedCyclesPerS = 40e6, kFastestHostCyclesPerS = 1e10;
constexpr double kMostDeviceCheckS = 3;
// The winner is built and run for its test, and again under QEMU. Then come the files, each synced.
constexpr double kLastMeasurings = 2, kWritingS = 0.25;
constexpr double kSpareShare = 0.025, kMostSpareS = 1.5;  // against a busier machine
constexpr double kTestingOverhead = 2;  // a test window is also prepared, scored and resampled
constexpr double kLeavingClusterS =
    3;                              // to compile here the kernels that its workers had, and to clear those
constexpr double kBoardVisitS = 5;  // to build, flash and meter one program
// However slow the winner, the device runs it on two windows and twice in a stream.
constexpr int kFewestDeviceRuns = 4;

double device_check_s(const Task& task) {
  return std::min(kMostDeviceCheckS, task.search.time_s.value_or(INFINITY) / 25);
}

// The cycles are taken to be the same on this board.
std::optional<Trial> on_this_board(const Problem& problem, Trial trial) {
  if (!trial.costs) return std::nullopt;
  const ResourceBudget budget = problem.budget_at(trial.params);
  trial.costs = costs_under(budget, *trial.costs);
  trial.usage = usage_of(budget, *trial.costs);
  apply_limits(problem.goal, trial);
  // One that was turned away there, and fits here, was no failure.
  const bool fits = worst_usage(trial.usage) <= 1;
  return fits && !trial.score && trial.state != TrialState::failed ? std::nullopt : std::optional(trial);
}

// For a trial of an earlier call, whose pace was not kept. Training does not change how long a program takes.
double timed_host_run_s(const Problem& problem, const Trial& trial) {
  const MeasurementJob job = problem.job(trial.params, problem.untrained(trial.params));
  Interpreter host(compile(job.program));
  double quickest_s = INFINITY;
  for (int run = 0; run < 3; ++run) {
    const Clock::time_point start = Clock::now();
    host.call(kRunEntry, job.window.data());
    quickest_s = std::min(quickest_s, std::chrono::duration<double>(Clock::now() - start).count());
  }
  return std::max(quickest_s, static_cast<double>(trial.costs->cycles) / kFastestHostCyclesPerS);
}

SearchProblem campaign_for(const Problem& problem, Device* device, Executor* executor) {
  const Task& task = problem.task;
  const int jobs = task.search.jobs.value_or(executor ? executor->slots() : available_cores());
  // A trial's work is a share of all the cores' time, but on a cluster it has to end on just one.
  constexpr int kMostCoresInATrial = 4;
  SearchProblem problem = campaign_on(problem, device, executor ? std::min(jobs, kMostCoresInATrial) : jobs);
  if (executor) {
    problem.evaluate = std::bind_front(&Executor::evaluate, executor);
    problem.shares_fits = false;
  }
  problem.settings = task.search;
  problem.goal = problem.goal;
  problem.jobs = jobs;
  problem.evaluate = [&, evaluate = problem.evaluate](const TrialSpec& spec,
                                                        const std::stop_token& cancel) {
    Evaluation evaluation = evaluate(spec, cancel);
    Trial& trial = evaluation.trial;
    if (trial.score && !task.command.empty())
      add_own_measures({.argv = task.command, .folder = task.folder, .cancel = cancel}, problem.goal, trial);
    apply_limits(problem.goal, trial);
    if (trial.state != TrialState::complete) evaluation.artifact.reset();
    return evaluation;
  };
  const auto test_windows = static_cast<double>(problem.test_runs());
  // The scheduler's lock guards the times.
  problem.ending_s = [&problem, &task, test_windows, leaving_s = executor ? kLeavingClusterS : 0,
                       host_times = std::map<int, double>()](const Trial& best, const TrialTimings& timings) mutable {
    if (timings.window_s == 0 && !host_times.contains(best.number))
      host_times[best.number] = timed_host_run_s(problem, best);
    const double host_s = timings.window_s > 0 ? timings.window_s : host_times.at(best.number);
    const double emulated_s = static_cast<double>(best.costs->cycles) / kEmulatedCyclesPerS;
    // The device's check ends early when it runs out of test windows.
    const double check_s = std::min(device_check_s(task), (test_windows + kFewestDeviceRuns) * emulated_s);
    const int visits = task.measure_on == MeasureOn::finalists ? kBoardFinalists + 1
                       : task.measure_on == MeasureOn::board   ? 1
                                                      : 0;
    const double spare_s = std::min(kMostSpareS, kSpareShare * task.search.time_s.value_or(0));
    return spare_s + leaving_s + kWritingS + kLastMeasurings * timings.measuring_s + visits * kBoardVisitS +
           std::max(check_s, kFewestDeviceRuns * emulated_s) + test_windows * kTestingOverhead * host_s;
  };
  problem.translate = [&](Trial trial) { return on_this_board(problem, std::move(trial)); };
  return problem;
}

}  // namespace

std::unique_ptr<Problem> load_problem(Task task) {
  if (task.data.kind == Kind::track) return std::make_unique<TrackingProblem>(std::move(task));
  return std::make_unique<WindowProblem>(std::move(task));
}

// Whichever step finds that no kernel, or this machine's memory, can hold a candidate, only its trial fails.
SearchProblem campaign_on(const Problem& problem, Device* device, int jobs) {
  SearchProblem problem = problem.problem(device, jobs);
  problem.evaluate = [evaluate = problem.evaluate](const TrialSpec& spec, const std::stop_token& cancel) {
    try {
      return evaluate(spec, cancel);
    } catch (const TooLarge& error) {
      return Evaluation{{.params = spec.point, .detail = error.what(), .extends = spec.extends}};
    } catch (const std::bad_alloc&) {
      return Evaluation{
          {.params = spec.point,
           .detail = "this machine ran out of memory for it; fewer --jobs or a longer stride needs less",
           .extends = spec.extends}};
    }
  };
  problem.fits = [fits = problem.fits](const Point& point) {
    try {
      return fits(point);
    } catch (const TooLarge&) {
      return false;
    } catch (const std::bad_alloc&) {
      return false;
    }
  };
  return problem;
}

SearchResult run_search(const Problem& problem, const SearchRequest& request, const SearchWatcher& watch,
                    const Notifier& tell, Executor* executor) {
  const auto& [run, start, warnings, trusts] = request;
  const MeasureOn measure_on = problem.task.measure_on;
  std::unique_ptr<Device> board = executor && measure_on != MeasureOn::emulator ? executor->board() : nullptr;
  if (!board && measure_on != MeasureOn::emulator) board = open_device(problem.board, true, tell);
  const std::unique_ptr<Device> emulator = measure_on == MeasureOn::board ? nullptr : device_for(problem.board);
  auto lock = std::make_unique<RunLock>(run);
  check_export_names(run / "export", {"model.h", "model.c"});
  Setup setup = problem.setup();
  setup.input_ranges = problem.input_ranges();
  setup.warnings = warnings;
  Study study = Study::resume(run, setup, problem.particulars());
  if (!study.is_trusted()) {
    // Loading a program checks it. The board is the task's own from here on.
    for (const Trial& trial : trusts ? std::vector<Trial>() : study.trials()) {
      if (trial.state == TrialState::complete) load_deployment(study, trial.number);
    }
    study.claim();
  }
  const bool is_exhausted = run_trials(
      campaign_for(problem, (measure_on == MeasureOn::board ? board : emulator).get(), executor), study, start, watch);
  const Results results = conclude(problem, study, (board ? board : emulator).get(),
                                   static_cast<int64_t>(device_check_s(problem.task) * kEmulatedCyclesPerS));
  return {results, export_trial(study, results, *results.best, run / "export", "model"), is_exhausted,
          std::move(lock)};
}

}  // namespace motesmith
