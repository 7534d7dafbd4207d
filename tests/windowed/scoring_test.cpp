#include "windowed/outcomes.h"

#include <gmock/gmock.h>

#include "windowed/heads.h"

namespace motesmith {
namespace {

TEST(Scoring, BalancedAccuracyIsTheMeanRecallOfTheLabelsThatOccur) {
  const Outcomes outcomes{{1, 0, 0, 1, 0, 0, 1, 1, 0, 0, 0, 1}, {{0, 0, 0, 1}}};
  EXPECT_DOUBLE_EQ(head_of("classify")->score(outcomes, "accuracy"), 0.75);
  EXPECT_DOUBLE_EQ(head_of("classify")->score(outcomes, "balanced_accuracy"), 0.5);
  EXPECT_EQ(head_of("classify")->confusion(outcomes, 3),
            (std::vector<std::vector<int>>{{3, 0, 0}, {0, 0, 1}, {0, 0, 0}}));
}

TEST(Scoring, AucEqualsCountingEveryPairWithTies) {
  Random random(1);
  Outcomes outcomes;
  for (int i = 0; i < 200; ++i) {
    const int label = outcomes.truths.labels.emplace_back(random.below(2));
    outcomes.outputs.push_back(static_cast<float>(random.between(0, 9) + 2 * label));
  }
  double wins = 0, pairs = 0;
  for (int a = 0; a < 200; ++a) {
    for (int b = 0; b < 200; ++b) {
      if (outcomes.truths.labels[a] <= outcomes.truths.labels[b]) continue;
      wins += outcomes.outputs[a] > outcomes.outputs[b]    ? 1
              : outcomes.outputs[a] == outcomes.outputs[b] ? 0.5
                                                           : 0;
      ++pairs;
    }
  }
  EXPECT_DOUBLE_EQ(head_of("anomaly")->score(outcomes, "auc"), wins / pairs);
  EXPECT_TRUE(std::isnan(head_of("anomaly")->score({{1, 2}, {{0, 0}}}, "auc")));
}

TEST(Scoring, RegressionErrors) {
  const Outcomes outcomes{{1, 2, 5}, {{0, 0, 0}, {1, 3, 2}}};
  EXPECT_DOUBLE_EQ(head_of("regress")->score(outcomes, "rmse"), std::sqrt(10.0 / 3));
  EXPECT_DOUBLE_EQ(head_of("regress")->score(outcomes, "mae"), 4.0 / 3);
  EXPECT_DOUBLE_EQ(head_of("regress")->score(outcomes, "r2"), 1 - 10.0 / 2);
}

TEST(Scoring, TheThresholdLeavesTheShareOfNormalWindowsAbove) {
  Outcomes outcomes{{1000}, {{1}}};
  for (int i = 1; i <= 100; ++i) outcomes.append({{static_cast<float>(i)}, {{0}}});
  EXPECT_EQ(head_of("anomaly")->threshold(outcomes, 0.05), 95);
}

TEST(Scoring, IntervalsWidenWhereAGroupsWindowsAgree) {
  // Half of 400 windows are right: at random, or by whole groups of 40.
  const auto width = [](int group_size) {
    Dataset data;
    Outcomes outcomes;
    std::vector<Window> windows;
    for (int i = 0; i < 400; ++i) {
      data.segments.push_back({.unit = i / group_size});
      windows.push_back({i});
      outcomes.append({{1, 0}, {{i / group_size % 2}}});
    }
    const Figure figure = head_of("classify")->figures(outcomes, data, windows).at("accuracy");
    return figure.high - figure.low;
  };
  EXPECT_NEAR(width(1), 2 * 1.96 * std::sqrt(0.25 / 400), 0.015);
  EXPECT_NEAR(width(40), 2 * 1.96 * std::sqrt(0.25 / 10), 0.1);
}

}  // namespace
}  // namespace motesmith
