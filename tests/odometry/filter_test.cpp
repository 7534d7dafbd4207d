#include "rules/filter.h"

#include <gtest/gtest.h>

#include <complex>
#include <numbers>

#include "base/random.h"
#include "compile/interpreter.h"
#include "graph/kernels.h"
#include "odometry/filter_tuning.h"
#include "odometry/odometry_head.h"

namespace motesmith {
namespace {

#ifdef __SANITIZE_ADDRESS__
constexpr int kSteps = 21'000;
#else
constexpr int kSteps = 1'001'000;
#endif

constexpr int kStates = 9;

// Whether it is symmetric, and every pivot of its elimination is positive.
bool is_positive_definite(const float* matrix) {
  double rest[kStates][kStates];
  for (int i = 0; i < kStates; ++i) {
    for (int j = 0; j < kStates; ++j) {
      rest[i][j] = matrix[i * kStates + j];
      if (!std::isfinite(rest[i][j]) || rest[i][j] != matrix[j * kStates + i]) return false;
    }
  }
  for (int k = 0; k < kStates; ++k) {
    if (!(rest[k][k] > 0)) return false;
    for (int i = k + 1; i < kStates; ++i) {
      for (int j = k + 1; j < kStates; ++j) rest[i][j] -= rest[i][k] * rest[k][j] / rest[k][k];
    }
  }
  return true;
}

TEST(Sine, IsWithinRoundingOfTheLibrarys) {
  Random random(0);
  for (int round = 0; round < 20'000; ++round) {
    const auto x = static_cast<float>(random.normal() * (round % 2 == 0 ? 3 : 3000));
    float ours = 0;
    ms_sine(&x, 1, round % 5, &ours);
    ASSERT_NEAR(ours, std::sin(x + (round % 5) * std::numbers::pi / 2), 2e-7) << x;
  }
}

// Nearly three days of laps, with fixes that are far too precise at times, and an hour without any.
TEST(ShippedFilter, KeepsItsCovariancePositiveDefiniteOverAMillionSteps) {
  const RuleSet rule_set(with_default_filter(rules::parse({}), {.has_fixes = true}),
                         {.outputs = motion_names(false), .are_classes = false, .has_fixes = true}, {});
  const rules::RuleGraphs filter = rules::filter_of(
      rule_set.translated(
          rule_set.script(),
          {{"rules.gps_noise", 0.05}, {"rules.lasting_error", 0.05}, {"rules.scale_return", 0.001}}, nullptr,
          0.25),
      {.gate = {4, 5}, .rate_hz = 4, .stride = 1});
  const Value counted = rules::count_rows(rules::literal(1).value);
  Interpreter host(compile(
      Program{{{"wait", {{}, {counted}, {counted}}}, {"step", filter.follow}, {kFixEntry, *filter.fix}}}));
  Random random(1);
  std::complex<double> place;
  double heading = 2;
  for (int count = 1; count <= kSteps; ++count) {
    const float speed = count % 5000 < 500 ? 0 : 1.5F, turn = speed * 0.05F;
    place += std::polar(0.25 * speed, heading + turn / 8);
    heading += turn / 4;
    const std::array<float, 8> motion{speed * 1.1F, 0, turn + 0.002F, 0, 0.01F * speed, 0, 0, 1e-3F};
    host.call("wait", std::span<const void* const>());
    host.call("step", motion.data());
    if (count % 20 == 0 && count % 100'000 < 85'600) {
      const std::array fix{static_cast<float>(place.real() + 0.05 * random.normal()),
                           static_cast<float>(place.imag() + 0.05 * random.normal())};
      host.call(kFixEntry, fix.data());
    }
    ASSERT_TRUE(is_positive_definite(&host.floats()[kStates])) << count;
  }
  EXPECT_LT(std::abs(std::complex<double>(host.floats()[0], host.floats()[1]) - place), 0.3);
  EXPECT_NEAR(std::hypot(host.floats()[4], host.floats()[5]), 1 / 1.1, 0.1);
}

}  // namespace
}  // namespace motesmith
