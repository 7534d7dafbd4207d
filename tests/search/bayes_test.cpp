#include <gmock/gmock.h>

#include "search/pareto.h"
#include "tests/search/problems.h"

namespace motesmith {
namespace {

TEST(Bayes, BeatsTwiceAsMuchRandomSearchOnAModelSearchAndWastesLess) {
  constexpr int kTrials = 40, kFirst = 15;
  const Problem problem = model_search(12);
  std::vector<double> errors, random_errors;
  int wasted = 0, random_wasted = 0;
  for (uint64_t seed = 0; seed < 5; ++seed) {
    const auto history = search("bayes", problem, kTrials, seed);
    errors.push_back(1 - best_score(history));
    wasted += unscored(history, kFirst);
    random_errors.push_back(1 - best_score(search("random", problem, 2 * kTrials, seed)));
    random_wasted += unscored(search("random", problem, kTrials, seed), kFirst);
  }
  std::ranges::sort(errors);
  std::ranges::sort(random_errors);
  EXPECT_LT(errors[2], 0.9 * random_errors[2]);  // the medians
  EXPECT_LT(wasted, random_wasted / 2);
}

TEST(Bayes, FindsAnOptimumThatLiesOnALimit) {
  const Problem problem{
      kSquare, [](const Point& point) {
        const double x = real(point, "x"), y = real(point, "y");
        const double usage = 0.5 + x * x + y * y;
        return Observation{point, usage <= 1 ? std::optional(x + y) : std::nullopt, {{"cost", usage}}};
      }};
  EXPECT_GT(best_score(search("bayes", problem, 25, 0)), 0.99);
}

TEST(Bayes, DoesNotCrowdTheCornerOfTwoLimits) {
  const Problem problem{
      kSquare, [](const Point& point) {
        const double x = real(point, "x"), y = real(point, "y");
        const Measures usage{{"a", 0.2 + x + 0.5 * y}, {"b", 0.25 + y + 0.3 * x * x}};
        return Observation{point, worst_usage(usage) <= 1 ? std::optional(x + y) : std::nullopt, usage};
      }};
  for (uint64_t seed = 0; seed < 3; ++seed) {
    const auto history = search("bayes", problem, 60, seed);
    for (auto trial = history.begin(); trial != history.end(); ++trial) {
      EXPECT_TRUE(std::none_of(history.begin(), trial, [&](const Observation& earlier) {
        return !earlier.score && std::hypot(real(earlier.point, "x") - real(trial->point, "x"),
                                            real(earlier.point, "y") - real(trial->point, "y")) < 0.001;
      }));
    }
    EXPECT_GT(best_score(history), 1.135);  // the corner has 1.1438
  }
}

TEST(Bayes, FollowsUsageToTheFewPointsThatFit) {
  const Problem problem{
      kSquare, [](const Point& point) {
        const double usage = std::exp(real(point, "x") - real(point, "y") + 0.95);
        return Observation{point, usage <= 1 ? std::optional(1.0) : std::nullopt, {{"cost", usage}}};
      }};
  EXPECT_EQ(best_score(search("bayes", problem, 9, 0)), 1);  // one random point in 800 fits
}

TEST(Bayes, LearnsWhereTrialsFail) {
  const Problem problem{kSquare, [](const Point& point) {
                          const double x = real(point, "x"), y = real(point, "y");
                          const double score = -square(x - 0.3) - square(y - 0.5);
                          return Observation{point, x < 0.4 ? std::optional(score) : std::nullopt};
                        }};
  const auto history = search("bayes", problem, 35, 0);
  EXPECT_LT(unscored(history, 15), 6);  // random search fails 12 times
  EXPECT_GT(best_score(history), -1e-3);
}

TEST(Bayes, MostlySucceedsWhereNearlyAllOfTheSpaceFails) {
  const Problem problem{kSquare, [](const Point& point) {
                          const double x = real(point, "x"), y = real(point, "y");
                          return Observation{point, x > 0.5 && x < 0.75 && y > 0.1 && y < 0.3 ? x + y : NAN};
                        }};
  const auto history = search("bayes", problem, 70, 0);
  EXPECT_GT(
      std::count_if(history.begin() + 50, history.end(), [](const Observation& o) { return o.score > 0; }),
      10);
}

TEST(Bayes, PrefersLessWorkWhereItCostsNoScore) {
  const auto mean_y = [](double direction) {
    const Problem problem{kSquare,
                          [=](const Point& point) {
                            const double work = std::pow(100, direction * real(point, "y"));
                            return Observation{point, -square(real(point, "x") - 0.3), {}, work};
                          },
                          0.01};
    double sum = 0;
    for (uint64_t seed = 0; seed < 6; ++seed) {
      const auto history = search("bayes", problem, 15, seed);
      for (int i = 5; i < 15; ++i) sum += real(history[i].point, "y");
    }
    return sum / 60;
  };
  EXPECT_LT(mean_y(1), mean_y(-1) - 0.15);
}

TEST(Bayes, KeepsAwayFromPendingPoints) {
  const Problem problem{
      kSquare, [](const Point& point) {
        return Observation{point, std::sin(7 * real(point, "x")) * std::sin(6 * real(point, "y"))};
      }};
  std::vector<double> alone, beside;
  for (uint64_t seed = 0; seed < 7; ++seed) {
    const auto strategy = make_strategy(kSquare, {{.seed = seed}});
    run(*strategy, problem, 8);
    const Point first = ask(*strategy, 8);
    const auto distance = [&](const Point& other) {
      return std::hypot(real(first, "x") - real(other, "x"), real(first, "y") - real(other, "y"));
    };
    alone.push_back(distance(ask(*strategy, 9)));
    beside.push_back(distance(ask(*strategy, 9, {first})));
  }
  std::ranges::sort(alone);
  std::ranges::sort(beside);
  EXPECT_LT(alone[3], 0.02);  // the medians
  EXPECT_GT(beside[3], 0.05);
}

TEST(Bayes, SpreadsAlongAFront) {
  // The front is y = 0.3, and its hypervolume over (-1, -1) is 2/3.
  const Problem problem{
      kSquare, [](const Point& point) {
        const double x = real(point, "x"), off = 1 + 9 * square(real(point, "y") - 0.3);
        return Observation{.point = point, .score = -x, .objectives = {-x, std::sqrt(x * off) - off}};
      }};
  const auto volume = [&](const std::string& name) {
    std::vector<Gains> gains;
    for (const Observation& result : search(name, problem, 24, 0)) gains.push_back(result.objectives);
    return hypervolume(gains, {-1, -1});
  };
  EXPECT_GT(volume("bayes"), 0.62);
  EXPECT_LT(volume("random"), 0.6);
}

TEST(Bayes, LearnsFromAnEarlierStudyWhoseOptimumWasNearby) {
  const auto bowl_at = [](double centre) {
    Space space;
    for (const char* name : {"a", "b", "c", "d"}) space.parameters.push_back({name, RealRange{0, 1}});
    return Problem{space, [=](const Point& point) {
                     double sum = 0;
                     for (const auto& [name, value] : point) sum += square(real(point, name) - centre);
                     return Observation{point, -sum};
                   }};
  };
  double cold = 0, warm = 0;
  for (uint64_t seed = 0; seed < 3; ++seed) {
    cold += best_score(search("bayes", bowl_at(0.35), 9, seed));
    warm += best_score(
        search("bayes", bowl_at(0.35), 9, seed, {.earlier = search("random", bowl_at(0.3), 40, 9)}));
  }
  EXPECT_GT(warm, cold / 3);
}

TEST(Bayes, PassesAPenalisedLimitOnlyWhereThatPays) {
  const Problem problem{
      kSquare, [](const Point& point) {
        return Observation{point, real(point, "x"), {{"cost", std::exp2(real(point, "x") - 0.5)}}};
      }};
  const auto late_usage = [&](double penalty) {
    const auto history =
        search("bayes", problem, 16, 0, {{.over_limit = OverLimit::penalise, .penalty = penalty}});
    double sum = 0;
    for (int i = 10; i < 16; ++i) sum += history[i].worst_usage();
    return sum / 6;
  };
  EXPECT_GT(late_usage(0.1), 1.25);
  EXPECT_LT(late_usage(3), 1.1);
}

}  // namespace
}  // namespace motesmith
