#include "trials/budget.h"

#include "base/statistics.h"
#include "simd/vectors.h"
#include "trials/ranking.h"

namespace motesmith {
namespace {

constexpr size_t kFewestAtRung = 3;
constexpr size_t kFinalists = 3;
constexpr int kFullEpochsGain = 3;

}  // namespace

double work_per_second() { return 5e9 * simd::lane_count(); }

std::vector<PruningThreshold> halving_thresholds(const std::vector<Trial>& earlier) {
  std::vector<PruningThreshold> pruning_thresholds;
  for (size_t rung = 0;; ++rung) {
    std::vector<double> scores, gains;
    for (const Trial& trial : earlier) {
      if (trial.rung_scores.size() <= rung) continue;
      scores.push_back(trial.rung_scores[rung]);
      if (trial.score && !trial.fold_scores.empty()) gains.push_back(*trial.score - scores.back());
    }
    if (scores.size() < kFewestAtRung || gains.empty()) break;
    pruning_thresholds.push_back({median(scores, Middle::mean), median(gains, Middle::mean)});
  }
  return pruning_thresholds;
}

std::vector<Trial> finalists(const Goal& goal, std::vector<Trial> trials) {
  std::erase_if(trials, [](const Trial& trial) { return trial.epochs == 0; });
  trials = ranked(goal, std::move(trials));
  trials.resize(std::min(trials.size(), kFinalists));
  return trials;
}

int full_epochs(const Trial& trial) {
  return kFullEpochsGain * static_cast<int>(std::get<int64_t>(trial.params.at("training.epochs")));
}

TrialSpec extension_of(const Trial& trial, int epochs) {
  TrialSpec spec{.point = trial.params, .extends = trial.number};
  spec.point["training.epochs"] = int64_t{epochs};
  return spec;
}

double trial_work_limit(const SearchSettings& settings, int jobs, bool is_expensive) {
  constexpr double kLeastLimit = 4e11;
  if (settings.trials || !settings.time_s) return is_expensive ? 10 * kLeastLimit : kLeastLimit;
  // The search should have time for this many trials that use their whole limit.
  const double trials = is_expensive ? 16 : 40;
  const double work = *settings.time_s * jobs * work_per_second();
  // A short search of signals has closed forms to try too, so one network may not take most of it.
  constexpr double kMostShare = 0.15;
  return std::max(work / trials, is_expensive ? kLeastLimit : std::min(kLeastLimit, kMostShare * work));
}

}  // namespace motesmith
