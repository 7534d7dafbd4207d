#include "trials/ranking.h"

#include <gmock/gmock.h>

#include "base/files.h"
#include "trials/budget.h"

namespace motesmith {
namespace {

using testing::ElementsAre;

const Goal kGoal{.aims = {{.name = kScore, .maximises = true, .weight = 1, .is_on_front = true},
                          {.name = "ram", .is_on_front = true},
                          {.name = "latency", .is_on_front = true}}};

Trial trial_with(int number, double score, int64_t ram, int64_t cycles,
                 TrialState state = TrialState::complete) {
  return {number,
          state,
          {},
          score,
          {},
          Costs{ram, 100, 0, cycles, static_cast<double>(cycles)},
          {{"RAM", static_cast<double>(ram) / 100}}};
}

std::vector<int> numbers(const std::vector<Trial>& trials) {
  std::vector<int> result(trials.size());
  std::ranges::transform(trials, result.begin(), &Trial::number);
  return result;
}

TEST(Halving, BarsAreMediansOnceEnoughTrialsReachedTheRung) {
  const auto reached = [](std::vector<double> rungs, std::vector<double> folds) {
    return Trial{
        .score = folds.empty() ? 0.1 : folds[0], .fold_scores = folds, .rung_scores = std::move(rungs)};
  };
  std::vector<Trial> trials{reached({0.5, 0.6}, {0.7}), reached({0.3, 0.4}, {0.6}), reached({}, {0.9})};
  EXPECT_THAT(halving_thresholds(trials), testing::IsEmpty());
  trials.push_back(reached({0.2}, {}));
  const std::vector<PruningThreshold> pruning_thresholds = halving_thresholds(trials);
  ASSERT_EQ(pruning_thresholds.size(), 1);
  EXPECT_DOUBLE_EQ(pruning_thresholds[0].score, 0.3);
  EXPECT_DOUBLE_EQ(pruning_thresholds[0].median_gain, 0.25);
}

TEST(Ranking, PrefersTheCheaperOfEqualsAndOnlyCompleteTrials) {
  const auto ranking =
      ranked(kGoal, {trial_with(0, 0.9, 50, 10), trial_with(1, 0.9, 40, 10), trial_with(2, 0.8, 45, 5),
                     trial_with(3, 0.99, 1, 1, TrialState::stopped), trial_with(4, 0.7, 45, 5)});
  EXPECT_THAT(numbers(ranking), ElementsAre(1, 0, 2, 4));
  EXPECT_THAT(numbers(pareto_front(kGoal, ranking)), ElementsAre(1, 2));
}

TEST(Ranking, AWinnerThatBreaksALimitOnTestWindowsGivesWay) {
  const TemporaryFolder run;
  Study study = Study::resume(run.path(), {.goal = kGoal});
  study.add(trial_with(0, 0.9, 50, 10), std::nullopt);
  study.add(trial_with(1, 0.8, 50, 10), std::nullopt);
  study.add(0, TestResult{.objection = "latency"});
  const Results results = read_results(study);
  EXPECT_EQ(results.best.value_or(Trial{}).number, 1);
  EXPECT_EQ(results.trials[0].state, TrialState::infeasible);
}

}  // namespace
}  // namespace motesmith
