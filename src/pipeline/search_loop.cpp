#include "pipeline/search_loop.h"

#include <algorithm>
#include <cmath>

#include "base/process.h"
#include "pipeline/budget.h"
#include "pipeline/conclude.h"
#include "pipeline/shipping.h"
#include "pipeline/user_command.h"
#include "study/run_lock.h"

namespace motesmith {
namespace {

// Cautious rates, in the device's cycles for a second of ours, by which the end of a search is planned.
constexpr double kEmulatedCyclesPerS = 40e6, kInterpretedCyclesPerS = 1e9;
constexpr double kMostDeviceCheckS = 3, kWindingUpS = 2;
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
  const WindowShape& window =
      *std::ranges::find(problem.shapes, integer_at(trial.params, "data.window"), &WindowShape::length);
  trial.usage = usage_of(problem.allowance(window.stride), *trial.costs);
  apply_limits(problem.goal, trial);
  // One that was turned away there, and fits here, was no failure.
  const bool fits = worst_usage(trial.usage) <= 1;
  return fits && !trial.score && trial.state != TrialState::failed ? std::nullopt : std::optional(trial);
}

Campaign campaign_for(const Problem& problem, Workshop& workshop) {
  const Task& task = problem.task;
  Campaign campaign{task.search, problem.goal, problem.recipe.space()};
  campaign.jobs = task.search.jobs.value_or(available_cores());
  campaign.most_work = trial_work_limit(problem, campaign.jobs);
  campaign.starts = fitted_starts(problem, campaign.most_work);
  campaign.has_finals = problem.goal.weighs(kScore) && !task.overrides.contains("training.epochs");
  campaign.fits = [&](const Point& point) {
    return seems_to_fit(problem, candidate_for(problem, point)) && fits_untrained(problem, point, workshop);
  };
  campaign.evaluate = [&](const TrialSpec& spec, const std::stop_token& cancel) {
    Evaluation evaluation = evaluate(problem, spec, workshop, cancel);
    Trial& trial = evaluation.trial;
    if (trial.score && !task.command.empty())
      add_own_measures({.argv = task.command, .folder = task.folder, .cancel = cancel}, problem.goal, trial);
    apply_limits(problem.goal, trial);
    if (trial.state != TrialState::complete) evaluation.artifact.reset();
    return evaluation;
  };
  campaign.help = [&] { workshop.chores.help(); };
  const auto test_windows =
      static_cast<double>(cut_windows(problem.data, problem.shapes[0], Side::test).size());
  campaign.ending_s = [&task, test_windows](const Trial& best) {
    const auto cycles = static_cast<double>(best.costs->cycles);
    return kWindingUpS + std::max(device_check_s(task), kFewestDeviceRuns * cycles / kEmulatedCyclesPerS) +
           test_windows * cycles / kInterpretedCyclesPerS;
  };
  campaign.translate = [&](Trial trial) { return on_this_board(problem, std::move(trial)); };
  return campaign;
}

bool run_candidates(const Problem& problem, Study& study, Device* device, Clock::time_point start,
                    const SearchWatcher& watch) {
  Workshop workshop{FeatureCache(problem), device};
  return run_trials(campaign_for(problem, workshop), study, start, watch);
}

}  // namespace

Searched run_search(const Problem& problem, const fs::path& run, Clock::time_point start,
                    const SearchWatcher& watch) {
  const RunLock lock(run);
  Study study = Study::resume(run, problem.setup());
  const std::unique_ptr<Device> device = device_for(problem.board);
  const bool is_exhausted = run_candidates(problem, study, device.get(), start, watch);
  const Results results = conclude(problem, study, device.get(),
                                   static_cast<int64_t>(device_check_s(problem.task) * kEmulatedCyclesPerS));
  return {results, export_trial(study, results, *results.best, run / "export", "model").qemu, is_exhausted};
}

}  // namespace motesmith
