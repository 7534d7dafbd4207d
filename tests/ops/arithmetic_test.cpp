// The runtime's integer and float primitives, against gemmlowp and the C library.
#include <gemmlowp/fixedpoint/fixedpoint.h>

#include <bit>

#include "graph/kernels.h"
#include "graphs.h"
#include "ops/nn/int8.h"

extern "C" float ms_log(float), ms_exp(float), ms_soft_sqrt(float);

namespace motesmith {
namespace {

int32_t gemmlowp_rescale(int32_t x, Multiplier by) {
  const int32_t product =
      gemmlowp::SaturatingRoundingDoublingHighMul(x * (1 << std::max(by.shift, 0)), by.mantissa);
  return gemmlowp::RoundingDivideByPOT(product, std::max(-by.shift, 0));
}

TEST(Rescale, EqualsGemmlowp) {
  Random random(1);
  for (int i = 0; i < 200'000; ++i) {
    // Powers of two make ties common.
    const double exponent = i % 2 == 0 ? random.uniform(-33, 3) : random.between(-12, 2);
    const Multiplier by = Multiplier::of(std::exp2(exponent));
    const auto x = static_cast<int32_t>(random.next()) >> random.between(std::max(by.shift, 0), 28);
    ASSERT_EQ(ms_rescale(x, by.mantissa, by.shift), gemmlowp_rescale(x, by)) << x << " * 2^" << exponent;
  }
}

TEST(Rescale, RoundsTwice) {
  const auto [mantissa, shift] = Multiplier::of(0.25);
  EXPECT_EQ(ms_rescale(1, mantissa, shift), 1);
  EXPECT_EQ(ms_rescale(-2, mantissa, shift), -1);
}

TEST(Multiplier, CarriesAndUnderflows) {
  EXPECT_EQ(Multiplier::of(1 - 0x1p-40).mantissa, 1 << 30);
  EXPECT_EQ(Multiplier::of(1 - 0x1p-40).shift, 1);
  EXPECT_EQ(Multiplier::of(0x1p-40).mantissa, 0);
}

int steps_between(float a, double b) {
  return std::abs(std::bit_cast<int32_t>(a) - std::bit_cast<int32_t>(static_cast<float>(b)));
}

TEST(FloatFunctions, MatchTheCLibrary) {
  Random random(2);
  for (int i = 0; i < 100'000; ++i) {
    const auto x =
        static_cast<float>(std::exp2(i % 2 == 0 ? random.uniform(-126, 127) : random.uniform(-1, 1)));
    ASSERT_LE(steps_between(ms_log(x), std::log(double{x})), 2) << x;
    ASSERT_EQ(ms_soft_sqrt(x), std::sqrt(x)) << x;
    const auto y = static_cast<float>(random.uniform(-87, 0));
    ASSERT_LE(steps_between(ms_exp(y), std::exp(double{y})), 2) << y;
  }
  EXPECT_EQ(ms_exp(-1e30F), 0);
}

TEST(Clean, ReplacesNansAndLimitsInfinities) {
  const Value x = ops::input("x", floats({3, 3}));
  EXPECT_EQ(outputs_of({{x}, {ops::clean(x)}}, {NAN, NAN, INFINITY, 2, NAN, -INFINITY, NAN, NAN, 5}),
            (Floats{2, 0, 1e12F, 2, 0, -1e12F, 2, 0, 5}));
}

}  // namespace
}  // namespace motesmith
