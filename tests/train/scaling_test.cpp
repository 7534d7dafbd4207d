#include "train/scaling/scaling.h"

#include <gtest/gtest.h>

#include <numeric>

#include "base/random.h"
#include "compile/passes/layer_values.h"
#include "ops/ops.h"
#include "train/solvers/ridge.h"

namespace motesmith {
namespace {

std::vector<float> normal_values(size_t count, double mean, double standard_deviation) {
  Random random(3);
  std::vector<float> values(count);
  for (float& value : values) value = static_cast<float>(mean + standard_deviation * random.normal());
  return values;
}

Graph scaling_for_column(const std::vector<float>& values, const std::vector<float>& targets) {
  std::vector<int> rows(values.size());
  std::iota(rows.begin(), rows.end(), 0);
  const Value x = ops::input("x", floats({1}));
  return {{x}, {fit_scaling(x, {1, {values.data()}, 1, targets.data()}, rows, OutOfRange::clip)}};
}

bool has_companding(const Graph& graph) {
  return std::ranges::any_of(schedule(graph), [](const Value& node) { return is_op(node, ops::kCompand); });
}

TEST(Distribution, LeavesOutOutliersAndKeepsASmallSpreadOnALargeLevel) {
  std::vector<float> values = normal_values(5000, 101325, 0.5);
  EXPECT_FALSE(distribution_of(values).has_outliers);
  values[0] = 1e30F;
  values[77] = -999;
  const Distribution found = distribution_of(values);
  EXPECT_TRUE(found.has_outliers);
  EXPECT_NEAR(found.mean, 101325, 0.03);
  EXPECT_NEAR(found.standard_deviation, 0.5, 0.02);
  EXPECT_NEAR(found.tail, 2.8, 0.4);
}

TEST(Distribution, TakesCodesForSentinelsButNotARareLevel) {
  std::vector<float> values = normal_values(2000, 200, 60);
  std::fill_n(values.begin(), 40, 5000.0F);
  EXPECT_TRUE(bounds_without_sentinels(values).contains(5000));
  std::fill_n(values.begin(), 40, -999.0F);
  const ValueBounds bounds = bounds_without_sentinels(values);
  EXPECT_EQ(std::ranges::count_if(values, [&](float value) { return !bounds.contains(value); }), 40);
}

TEST(Scaling, CompandsRareLevelsOnlyWhereTheirTargetsDiffer) {
  std::vector<float> values = normal_values(4000, 0, 1), targets(values.size());
  EXPECT_FALSE(has_companding(scaling_for_column(values, targets)));
  for (int i = 0; i < 16; ++i) {
    values[i] += i < 8 ? 14 : 19;
    targets[i] = 1;
  }
  EXPECT_FALSE(has_companding(scaling_for_column(values, targets)));
  std::fill_n(targets.begin(), 8, 2.0F);
  const Graph scaling = scaling_for_column(values, targets);
  const std::vector<float> probes{0, 1, 14, 19};
  const std::vector<float> scaled = run_rows(scaling, {1, {probes.data()}}, std::vector{0, 1, 2, 3});
  EXPECT_GT(scaled[1] - scaled[0], 0.5);
  EXPECT_GT(scaled[3] - scaled[2], 0.5);
}

TEST(Companding, HasAnInverse) {
  const Companding companding{.centre = 3, .gain = 0.5F, .knee = 20, .slope = 0.1F};
  EXPECT_NEAR(companding(63), std::log(31) + 1, 1e-6);
  for (const double x : {-1e5, -2.0, 3.0, 42.0, 44.0, 900.0})
    EXPECT_NEAR(companding.inverse(companding(x)), x, 1e-6);
}

TEST(Ridge, FindsALineAndScoresNoiseAsNothing) {
  const std::vector<float> inputs = normal_values(600, 5, 2);
  Random random(4);
  std::vector<double> targets;
  for (size_t at = 0; at < inputs.size(); at += 3)
    targets.insert(targets.end(), {1e6 + 2.0 * inputs[at] - 0.5 * inputs[at + 2], random.normal()});
  const std::vector<LinearFit> fits = fit_ridge(inputs, 3, targets, 2);
  EXPECT_NEAR(fits[0].weights[0], 2, 1e-4);
  EXPECT_NEAR(fits[0].weights[1], 0, 1e-4);
  EXPECT_NEAR(fits[0].weights[2], -0.5, 1e-4);
  EXPECT_NEAR(fits[0].bias, 1e6, 1e-3);
  EXPECT_GT(fits[0].r2, 0.999);
  EXPECT_LT(fits[1].r2, 0.02);
}

}  // namespace
}  // namespace motesmith
