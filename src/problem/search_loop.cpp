#include "problem/search_loop.h"

#include <malloc.h>

#include <algorithm>
#include <cmath>

#include "base/process.h"
#include "compile/interpreter.h"
#include "problem/final_test.h"
#include "problem/run_trial.h"
#include "problem/stored_programs.h"
#include "trials/budget.h"
#include "trials/job_queue.h"
#include "trials/user_command.h"

namespace motesmith {
namespace {

// The device's cycles that take one second of ours, on the emulator and on the host. They plan the end of a
// search. The first is cautious. The second bounds the time of rules and trackers, which timing one window on
// the host leaves out.
constexpr double kEmulatedCyclesPerS = 40e6, kFastestHostCyclesPerS = 1e10;
constexpr double kMostDeviceCheckS = 3;
// The winner is built and run for its test, and again under QEMU. Then come the files, each synced.
constexpr double kLastMeasurings = 2, kWritingS = 0.25;
constexpr double kSpareShare = 0.025, kMostSpareS = 1.5;  // against a busier machine
constexpr double kTestingOverhead = 1.5;  // a test window is also prepared, scored and resampled
constexpr double kLeavingClusterS =
    3;  // to compile the kernels here that only its workers had, and to clear those workers
constexpr double kBoardVisitS = 5;  // to build, flash and meter one program
// An ensemble takes about this many times as long to run as its leader, and gets at most this share of the
// time.
constexpr double kEnsembleSize = 1.5, kMostEnsembleShare = 0.15;
// However slow the winner, the device runs it on two windows and twice in a stream.
constexpr int kFewestDeviceRuns = 4;

double device_check_s(const Task& task) {
  return std::min(kMostDeviceCheckS, task.search.time_s.value_or(INFINITY) / 25);
}

// Times a trial that ran before the search was resumed. Training does not change how long a program takes, so
// the untrained one serves.
double timed_host_run_s(const Problem& problem, const Trial& trial) {
  const MeasurementJob job =
      problem.measurement_job(trial.params, problem.begin_training(trial.params)->untrained());
  Interpreter host(compile(job.program));
  double quickest_s = INFINITY;
  for (int run = 0; run < 3; ++run) {
    const Stopwatch watch;
    host.call(kRunEntry, job.window.data());
    quickest_s = std::min(quickest_s, watch.seconds());
  }
  return std::max(quickest_s, static_cast<double>(trial.costs->cycles) / kFastestHostCyclesPerS);
}

// A problem as the scheduler sees it, with trials that run here or on an executor.
class ProgramSearch : public SearchProblem {
 public:
  ProgramSearch(const Problem& problem, Device* device, Executor* executor)
      : problem_(problem),
        task_(problem.task),
        device_(device),
        executor_(executor),
        test_runs_(static_cast<double>(problem.test_runs())) {
    settings = task_.search;
    goal = problem.goal;
    space = problem.space();
    jobs = settings.jobs.value_or(executor ? executor->slots() : available_cores());
    shares_fits = executor == nullptr;
    // A trial's work is a share of all the cores' time, but on a cluster one core has to do it all.
    constexpr int kMostCoresInATrial = 4;
    work_limit = trial_work_limit(settings, executor ? std::min(jobs, kMostCoresInATrial) : jobs,
                                  problem.is_expensive());
    starts = problem.starts(work_limit);
    has_finals = goal.weighs(kScore) && problem.can_train_longer();
  }

  Evaluation evaluate(const TrialSpec& spec, const std::stop_token& cancel) override {
    Evaluation evaluation = executor_ && spec.members.empty()
                                ? executor_->evaluate(spec, cancel)
                                : run_trial(problem_, spec, device_, fits_, cancel);
    Trial& trial = evaluation.trial;
    if (trial.score && !task_.command.empty())
      add_own_measures({.argv = task_.command, .folder = task_.folder, .cancel = cancel}, goal, trial);
    apply_limits(goal, trial);
    if (trial.state != TrialState::complete) evaluation.artifact.reset();
    return evaluation;
  }

  bool fits(const Point& point) override { return fits_untrained(problem_, point, device_); }
  std::vector<int> ensemble_of(const std::vector<Member>& contenders) const override {
    return averages_ ? problem_.ensemble_of(contenders) : std::vector<int>();
  }
  Point fit_start(const Point& start) const override { return problem_.affordable(start, work_limit); }
  Point with_defaults(const Point& point) const override { return problem_.with_defaults(point); }
  void help() override { fits_.help(); }

  double ending_s(const Trial& best, const TrialTimings& timings) override {
    if (timings.window_s == 0 && !host_times_.contains(best.number))
      host_times_[best.number] = timed_host_run_s(problem_, best);
    const double host_s = timings.window_s > 0 ? timings.window_s : host_times_.at(best.number);
    const double emulated_s = static_cast<double>(best.costs->cycles) / kEmulatedCyclesPerS;
    // The device's check ends early when it runs out of test windows.
    const double check_s = std::min(device_check_s(task_), (test_runs_ + kFewestDeviceRuns) * emulated_s);
    const double spare_s = std::min(kMostSpareS, kSpareShare * settings.time_s.value_or(0));
    const double winner_s = kLastMeasurings * timings.measuring_s +
                            std::max(check_s, kFewestDeviceRuns * emulated_s) +
                            test_runs_ * kTestingOverhead * host_s / problem_.test_cores();
    const double ensemble_s = kEnsembleSize * timings.measuring_s + (kEnsembleSize - 1) * winner_s;
    averages_ = problem_.has_ensembles() &&
                (settings.trials || ensemble_s < kMostEnsembleShare * settings.time_s.value_or(INFINITY));
    return spare_s + (executor_ ? kLeavingClusterS : 0) + kWritingS + board_visits() * kBoardVisitS +
           winner_s + (averages_ && !settings.trials ? ensemble_s : 0);
  }

  // The cycles are taken to be the same on this board.
  std::optional<Trial> translate(Trial trial) const override {
    if (!trial.costs) return std::nullopt;
    const ResourceBudget budget = problem_.budget_at(trial.params);
    trial.costs = costs_under(budget, *trial.costs);
    trial.usage = usage_of(budget, *trial.costs);
    apply_limits(goal, trial);
    // A trial that was only too large there, and fits here, is still untried.
    const bool is_untried =
        worst_usage(trial.usage) <= 1 && !trial.score && trial.state != TrialState::failed;
    return is_untried ? std::nullopt : std::optional(trial);
  }

 private:
  int board_visits() const {
    if (task_.measure_on == MeasureOn::finalists) return kBoardFinalists + 1;
    return task_.measure_on == MeasureOn::board ? 1 : 0;
  }

  const Problem& problem_;
  const Task& task_;
  Device* device_;
  Executor* executor_;
  double test_runs_;
  bool averages_ = problem_.has_ensembles();
  JobQueue fits_;
  std::map<int, double> host_times_;  // by trial
};

}  // namespace

SearchResult run_search(const Problem& problem, const SearchRequest& request, const SearchWatcher& watch,
                        const Notifier& tell, Executor* executor) {
  const auto& [run, start, warnings, trusts] = request;
  const MeasureOn measure_on = problem.task.measure_on;
  std::unique_ptr<Device> board = executor && measure_on != MeasureOn::emulator ? executor->board() : nullptr;
  if (!board && measure_on != MeasureOn::emulator) board = open_device(problem.board, true, tell);
  const std::unique_ptr<Device> emulator =
      measure_on == MeasureOn::board ? nullptr : device_for(problem.board);
  auto lock = std::make_unique<RunLock>(run);
  check_export_names(run / "export", {"model.h", "model.c"});
  Setup setup = problem.setup();
  setup.program->input_ranges = problem.input_ranges();
  setup.warnings = warnings;
  Study study = Study::resume(run, setup, problem.identity_details());
  if (!study.is_trusted()) {
    // Loading a program checks that it may run. The board needs no check, since it now comes from the task.
    for (const Trial& trial : trusts ? std::vector<Trial>() : study.trials()) {
      if (trial.state == TrialState::complete) load_deployment(study, trial.number, problem.handler);
    }
    study.claim();
  }
  // Loading leaves gaps all over the heap, which the trials' large tables cannot use.
  malloc_trim(0);
  ProgramSearch search(problem, (measure_on == MeasureOn::board ? board : emulator).get(), executor);
  const bool is_exhausted = run_trials(search, study, start, watch);
  const Results results =
      test_winner(problem, study, (board ? board : emulator).get(),
                  static_cast<int64_t>(device_check_s(problem.task) * kEmulatedCyclesPerS));
  return {results, export_trial(study, problem.handler, results, *results.best, run / "export", "model"),
          is_exhausted, std::move(lock)};
}

}  // namespace motesmith
