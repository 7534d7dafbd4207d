#include "pipeline/search_loop.h"

#include <algorithm>
#include <cmath>

#include "base/process.h"
#include "pipeline/conclude.h"
#include "pipeline/shipping.h"
#include "pipeline/tracking_problem.h"
#include "pipeline/user_command.h"
#include "pipeline/window_problem.h"

namespace motesmith {
namespace {

// Cautious rates, in the device's cycles for a second of ours, by which the end of a search is planned.
constexpr double kEmulatedCyclesPerS = 40e6, kInterpretedCyclesPerS = 1e9;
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
  trial.costs->latency_s = problem.board.seconds(trial.costs->cycles);
  trial.costs->energy_uj = problem.board.microjoules(trial.costs->cycles);
  trial.costs->energy_method = kByPower;
  trial.costs->energy_high_uj = trial.costs->idle_uj = 0;
  trial.costs->strangeness.clear();
  trial.usage = usage_of(problem.allowance_at(trial.params), *trial.costs);
  apply_limits(problem.goal, trial);
  // One that was turned away there, and fits here, was no failure.
  const bool fits = worst_usage(trial.usage) <= 1;
  return fits && !trial.score && trial.state != TrialState::failed ? std::nullopt : std::optional(trial);
}

Campaign campaign_for(const Problem& problem, Device* device, Executor* executor) {
  const Task& task = problem.task;
  const int jobs = task.search.jobs.value_or(executor ? executor->slots() : available_cores());
  // A trial's work is a share of all the cores' time, but on a cluster it has to end on just one.
  constexpr int kMostCoresInATrial = 4;
  Campaign campaign = campaign_on(problem, device, executor ? std::min(jobs, kMostCoresInATrial) : jobs);
  if (executor) {
    campaign.evaluate = std::bind_front(&Executor::evaluate, executor);
    campaign.shares_fits = false;
  }
  campaign.settings = task.search;
  campaign.goal = problem.goal;
  campaign.jobs = jobs;
  campaign.evaluate = [&, evaluate = campaign.evaluate](const TrialSpec& spec,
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
  campaign.ending_s = [&task, test_windows, leaving_s = executor ? kLeavingClusterS : 0](const Trial& best,
                                                                                         const Pace& pace) {
    const auto cycles = static_cast<double>(best.costs->cycles);
    const int visits = task.venue == Venue::finalists ? kBoardFinalists + 1
                       : task.venue == Venue::board   ? 1
                                                      : 0;
    const double spare_s = std::min(kMostSpareS, kSpareShare * task.search.time_s.value_or(0));
    return spare_s + leaving_s + kWritingS + kLastMeasurings * pace.measuring_s + visits * kBoardVisitS +
           std::max(device_check_s(task), kFewestDeviceRuns * cycles / kEmulatedCyclesPerS) +
           test_windows *
               (pace.window_s > 0 ? kTestingOverhead * pace.window_s : cycles / kInterpretedCyclesPerS);
  };
  campaign.translate = [&](Trial trial) { return on_this_board(problem, std::move(trial)); };
  return campaign;
}

}  // namespace

std::unique_ptr<Problem> load_problem(Task task) {
  if (task.data.kind == Kind::track) return std::make_unique<TrackingProblem>(std::move(task));
  return std::make_unique<WindowProblem>(std::move(task));
}

// Whichever step finds that no kernel can hold a candidate, only its trial fails.
Campaign campaign_on(const Problem& problem, Device* device, int jobs) {
  Campaign campaign = problem.campaign(device, jobs);
  campaign.evaluate = [evaluate = campaign.evaluate](const TrialSpec& spec, const std::stop_token& cancel) {
    try {
      return evaluate(spec, cancel);
    } catch (const TooLarge& error) {
      return Evaluation{{.params = spec.point, .detail = error.what(), .extends = spec.extends}};
    }
  };
  campaign.fits = [fits = campaign.fits](const Point& point) {
    try {
      return fits(point);
    } catch (const TooLarge&) {
      return false;
    }
  };
  return campaign;
}

Searched run_search(const Problem& problem, const fs::path& run, Clock::time_point start,
                    const SearchWatcher& watch, const Teller& tell, Executor* executor) {
  const Venue venue = problem.task.venue;
  std::unique_ptr<Device> board = executor && venue != Venue::emulator ? executor->board() : nullptr;
  if (!board && venue != Venue::emulator) board = open_device(problem.board, true, tell);
  const std::unique_ptr<Device> emulator = venue == Venue::board ? nullptr : device_for(problem.board);
  auto lock = std::make_unique<RunLock>(run);
  check_export_names(run / "export", {"model.h", "model.c"});
  Study study = Study::resume(run, problem.setup(), problem.particulars());
  const bool is_exhausted = run_trials(
      campaign_for(problem, (venue == Venue::board ? board : emulator).get(), executor), study, start, watch);
  const Results results = conclude(problem, study, (board ? board : emulator).get(),
                                   static_cast<int64_t>(device_check_s(problem.task) * kEmulatedCyclesPerS));
  return {results, export_trial(study, results, *results.best, run / "export", "model").qemu, is_exhausted,
          std::move(lock)};
}

}  // namespace motesmith
