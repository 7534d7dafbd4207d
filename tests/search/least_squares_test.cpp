#include "search/least_squares.h"

#include <gtest/gtest.h>

namespace motesmith {
namespace {

double number_at(const Point& point, const char* name) { return std::get<double>(point.at(name)); }

// Along this narrow valley, no change of one parameter alone is a gain.
TEST(LeastSquares, FollowsAValleyAndLeavesAloneWhatDoesNotMatter) {
  const std::vector<Parameter> parameters{
      {"a", RealRange{0, 10}}, {"b", RealRange{0, 10}}, {"idle", RealRange{0, 1}}};
  const Point found =
      least_squares(parameters, {{"a", 2.0}, {"b", 8.0}, {"idle", 0.25}}, 10, 0.3, [](const Point& point) {
        const double a = number_at(point, "a"), b = number_at(point, "b");
        return std::vector{1000 * (a + b - 10), 20 * (a - 7)};
      });
  EXPECT_NEAR(number_at(found, "a"), 7, 0.05);
  EXPECT_NEAR(number_at(found, "b"), 3, 0.05);
  EXPECT_NEAR(number_at(found, "idle"), 0.25, 1e-3);
}

TEST(LeastSquares, StopsAtABoundAndFitsTheRest) {
  const std::vector<Parameter> parameters{{"a", RealRange{0, 1}}, {"b", RealRange{0.01, 100, true}}};
  const Point found = least_squares(parameters, {{"a", 0.5}, {"b", 1.0}}, 10, 0.3, [](const Point& point) {
    const double a = number_at(point, "a");
    return std::vector{50 * (a - 3), 50 * std::log(number_at(point, "b") / (20 * a + 1))};
  });
  EXPECT_EQ(number_at(found, "a"), 1);
  EXPECT_NEAR(number_at(found, "b"), 21, 0.5);
}

}  // namespace
}  // namespace motesmith
