#include <gmock/gmock.h>

#include <set>

#include "search/surrogates/encoding.h"
#include "tests/search/problems.h"

namespace motesmith {
namespace {

double late_mean(const std::vector<Observation>& history,
                 const std::function<double(const Observation&)>& of) {
  double sum = 0;
  for (size_t i = history.size() - 20; i < history.size(); ++i) sum += of(history[i]);
  return sum / 20;
}

class Learning : public testing::TestWithParam<std::string> {};

INSTANTIATE_TEST_SUITE_P(Published, Learning,
                         testing::Values("mango", "evolution", "reinforce", "progressive"),
                         [](const auto& test) { return test.param; });

TEST_P(Learning, LateTrialsAreFarBetterThanRandomOnes) {
  const Problem problem{
      kSquare, [](const Point& point) {
        return Observation{point, -square(real(point, "x") - 0.2) - square(real(point, "y") - 0.9)};
      }};
  const auto history = search(GetParam(), problem, 70, 1, {{.samples = 300}});
  // Random points average -0.417.
  EXPECT_GT(late_mean(history, [](const Observation& o) { return *o.score; }), -0.2);
}

TEST(Mango, BackbonesShareTheirSliders) {
  const Space space{{{"backbone", Choices{{"a", "b", "c"}}},
                     {"taps", IntegerRange{1, 5}, {{"backbone", {"a"}}}},
                     {"dropout", RealRange{0, 1}, {{"backbone", {"a", "b"}}}},
                     {"depth", IntegerRange{0, 10}, {{"backbone", {"b", "c"}}}}}};
  const Encoding sliders(space, Encoding::Form::sliders);
  EXPECT_EQ(sliders.encode({{"backbone", "a"}, {"taps", 2}, {"dropout", 0.1}}),
            Eigen::Vector3d(0, 0.25, 0.1));
  EXPECT_EQ(sliders.encode({{"backbone", "c"}, {"depth", 10}}), Eigen::Vector3d(1, 1, 0.5));
}

// Far enough in that few picks are random.
std::unique_ptr<Strategy> mango_on_two_peaks(StrategySettings settings) {
  settings.name = "mango";
  settings.samples = 400;
  auto strategy = make_strategy({{{"x", RealRange{0, 1}}}}, {.settings = settings, .workers = 2});
  for (int i = 0; i <= 90; ++i) strategy->tell({{{"x", i / 90.0}}, square(std::sin(6.283 * i / 90))});
  return strategy;
}

TEST(Mango, ABatchTakesOnePointOfEachCluster) {
  const auto strategy = mango_on_two_peaks({.seed = 1});
  const Point first = ask(*strategy, 91);
  EXPECT_NEAR(std::abs(real(first, "x") - 0.5), 0.25, 0.02);
  EXPECT_NEAR(real(ask(*strategy, 92, {first}), "x"), 1 - real(first, "x"), 0.04);
}

TEST(Mango, AdaptiveExplorationLooksFurtherThanASmallFactor) {
  const Problem problem{
      kSquare, [](const Point& point) {
        return Observation{point, std::sin(9 * real(point, "x")) * std::sin(8 * real(point, "y"))};
      }};
  const auto late_score = [&](std::optional<double> factor) {
    const auto history = search("mango", problem, 45, 0, {{.exploration = factor, .samples = 300}});
    return late_mean(history, [](const Observation& o) { return *o.score; });
  };
  EXPECT_LT(late_score(std::nullopt), late_score(0.1) - 0.1);
}

TEST(Evolution, TheOldestLeavesHoweverGoodItWas) {
  const auto strategy = make_strategy(kSquare, {{.name = "evolution", .population = 3, .tournament = 30}});
  for (int i = 0; i < 4; ++i)
    strategy->tell(
        {.point = {{"x", i / 4.0}, {"y", 0.5}}, .score = std::array{9.0, 1.0, 5.0, 2.0}[i], .number = i});
  for (int number = 4; number < 12; ++number)
    EXPECT_EQ(strategy->ask(number, {}).value_or(Proposal{}).reason.parent, 2);
}

TEST(Evolution, RandomWeightsSometimesFavourTheSmallerParent) {
  const auto strategy = make_strategy(kSquare, {{.name = "evolution", .population = 2, .tournament = 30}});
  strategy->tell({.point = {{"x", 0.1}, {"y", 0.5}}, .score = 0.9, .usage = {{"RAM", 0.95}}, .number = 0});
  strategy->tell({.point = {{"x", 0.9}, {"y", 0.5}}, .score = 0.8, .usage = {{"RAM", 0.1}}, .number = 1});
  int smaller = 0;
  for (int number = 0; number < 400; ++number)
    smaller += *strategy->ask(number, {}).value_or(Proposal{}).reason.parent;
  // It wins where 2 / a < 0.95 / b, for uniform a and b: a chance of 0.95 / 4.
  EXPECT_NEAR(smaller, 95, 25);
}

TEST(Reinforce, MnasNetRewardsSavingsWithinALimitAndRenaDoesNot) {
  const Problem problem{
      kSquare, [](const Point& point) {
        return Observation{point, 0.5 + 0.01 * real(point, "x"), {{"latency", 0.1 + 0.9 * real(point, "x")}}};
      }};
  const auto late_x = [&](bool is_rena) {
    const auto history = search("reinforce", problem, 120, 0, {{.has_soft_penalties = is_rena}});
    return late_mean(history, [](const Observation& o) { return real(o.point, "x"); });
  };
  EXPECT_LT(late_x(false), 0.3);
  EXPECT_GT(late_x(true), 0.7);
}

TEST(Progressive, GrowsFromTheSmallestAndSeldomPastALimit) {
  const auto history = search("progressive", model_search(2), 40, 0);
  EXPECT_EQ(integer(history[0].point, "width"), 4);
  EXPECT_EQ(integer(history[0].point, "depth"), 1);
  EXPECT_GT(late_mean(history, [](const Observation& o) { return integer(o.point, "width"); }), 10);
  EXPECT_LT(unscored(history, 20), 6);
}

TEST(Grid, FinishesEachGridBeforeHalvingItsSteps) {
  const Problem problem{kSquare, [](const Point& point) { return Observation{point, 0}; }};
  const auto history = search("grid", problem, 25, 0);
  std::set<std::pair<double, double>> seen;
  for (const Observation& result : history) {
    const double step = seen.size() < 9 ? 0.5 : 0.25, x = real(result.point, "x"),
                 y = real(result.point, "y");
    EXPECT_EQ(std::fmod(x, step) + std::fmod(y, step), 0);
    seen.emplace(x, y);
  }
  EXPECT_EQ(seen.size(), 25);
}

}  // namespace
}  // namespace motesmith
