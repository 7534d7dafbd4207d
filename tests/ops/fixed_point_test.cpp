// Extremes of the fixed-point kernels. tests/oracles compares their features with SciPy's.
#include <cmath>

#include "graphs.h"

extern "C" {
#include "runtime/math/ms_fixed_math.h"
}

namespace motesmith {
namespace {

TEST(FixedPoint, NormIsTheExactRootRoundedDown) {
  Random random(0);
  const auto part = [&] {
    return static_cast<int64_t>(std::min(0x1p21, std::exp2(26 * random.uniform() - 1)));
  };
  for (int i = 0; i < 100'000; ++i) {
    const int64_t x = part(), y = part(), z = part();
    ASSERT_EQ(ms_norm_fixed(x, y, z), static_cast<int32_t>(std::sqrt(x * x + y * y + z * z)))
        << x << " " << y << " " << z;
  }
}

TEST(FixedPoint, LogarithmIsWithinItsBound) {
  for (int step = -50'000; step < 100'000; ++step) {
    float x = std::exp2(static_cast<float>(step) / 1009), y = 0;
    ms_compress_fixed(&x, 1, &y);
    ASSERT_NEAR(y, std::log(x + 1e-12), 1e-4) << x;
  }
}

TEST(FixedPoint, AConstantHasItsOwnLevelAndNoSpread) {
  using namespace ops;
  const Value x = input("x", floats({5, 1})), s = fixed_signal(x), power = spectrum(s);
  const Value all = concat({mean(s), maximum(s), variance(s), entropy(s), standard_moment(s, 4),
                            autocorrelation(s, 1), centroid(power), fundamental(power)});
  for (const float level : {0.0F, -1e12F, 9.81F, 1e-20F}) {
    EXPECT_EQ(outputs_of({{x}, {all}}, Floats(5, level)), (Floats{level, level, 0, 0, 0, 0, 0, 0}));
  }
}

TEST(FixedPoint, OneSpikeInTheLongestWindowOverflowsNothing) {
  using namespace ops;
  const Value x = input("x", floats({8192, 1}));
  const auto statistics = [&](const Value& s) {
    return Graph{{x},
                 {concat({variance(s), mean_change(s), standard_moment(s, 3), standard_moment(s, 4),
                          centroid(spectrum(s))})}};
  };
  // The second is the widest span that is not halved.
  for (const float spike : {1e12F, 32767.0F, -32767.0F}) {
    Floats window(8192, 0);
    window[4000] = spike;
    const Floats expected = outputs_of(statistics(x), window),
                 actual = outputs_of(statistics(fixed_signal(x)), window);
    for (size_t i = 0; i < expected.size(); ++i)
      EXPECT_NEAR(actual[i] / expected[i], 1, 2e-3) << spike << " " << i;
  }
  EXPECT_THROW(fixed_signal(input("x", floats({8193, 1}))), GraphError);
}

TEST(FixedPoint, ScalingRoundsAsFloatsDoAndTreatsCountsAlike) {
  using namespace ops;
  constexpr int kRows = 65536, kChannels = 5;
  const Floats means{0, 30'000, -3.3F, 7, 0.01F}, gains{1e-4F, 0.1F, 0.7F, 0, 300};
  const Value counts = input("counts", {Element::i16, {kRows, kChannels}});
  const Value scaled = standardize(from_counts(counts, Floats(kChannels, 1)), means, gains);
  std::vector<int16_t> every(kRows * kChannels);
  for (int i = 0; i < kRows * kChannels; ++i) every[i] = static_cast<int16_t>(i / kChannels - 32768);
  // Levels that end within the limit of 5 deviations, and that reach beyond it.
  for (const Quantization& quantization : {Quantization{{0.013F}, -40}, Quantization{{0.05F}, 3}}) {
    const Value fixed = quantize_fixed(scaled, quantization);
    Interpreter host(compile(Graph{
        {counts}, {quantize(scaled, quantization), fixed, with_inputs(fixed, {counts, fixed->inputs[1]})}}));
    host.call(kRunEntry, every.data());
    const auto expected = from_bytes<int8_t>(host.output(0)), actual = from_bytes<int8_t>(host.output(1));
    EXPECT_TRUE(actual == from_bytes<int8_t>(host.output(2)));
    for (size_t i = 0; i < actual.size(); ++i) {
      const double z =
          std::clamp((double{means[i % kChannels]} - every[i]) * -gains[i % kChannels], -5.0, 5.0) /
          quantization.scale();
      const bool is_near_a_tie = std::abs(z - std::round(z)) > 0.48;
      ASSERT_NEAR(actual[i], expected[i], is_near_a_tie ? 1 : 0)
          << every[i] << " in channel " << i % kChannels;
    }
  }
}

}  // namespace
}  // namespace motesmith
