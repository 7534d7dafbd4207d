#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/random.h"
#include "graph/kernels.h"

extern "C" {
#include "runtime/calibration/ms_calibration.h"
}

namespace motesmith {
namespace {

class Calibration : public testing::Test {
 protected:
  static constexpr int kRows = 4, kChannels = 3;
  static constexpr float kLevel = 20;

  // Channel c has the mean 10 c, and the standard deviation c + 1.
  std::vector<float> residual() {
    std::vector<float> values(size_t{kRows} * kChannels);
    for (int i = 0; i < std::ssize(values); ++i)
      values[i] = static_cast<float>(10 * (i % kChannels) + (i % kChannels + 1) * random_.normal());
    return values;
  }

  void learn(const std::vector<float>& values) {
    float countdown = 1;
    std::vector<float> spare(learned_.size());
    ms_learn_normal(learned_.data(), &countdown, values.data(), kRows, kChannels, kLevel, 1, spare.data());
  }

  float score(const std::vector<float>& values, float deviations) const {
    const float off = 0, trained = -1;
    float out = 0;
    ms_calibrated_score(learned_.data(), &off, values.data(), kRows, kChannels, kLevel, 1, deviations,
                        &trained, &out);
    return out;
  }

  Random random_{0};
  std::vector<float> learned_ = std::vector<float>(MS_CALIBRATION_TOTALS + 2 * kChannels);
};

TEST_F(Calibration, ItLearnsEachChannelsMeanAndVariance) {
  constexpr int kResults = 300;
  std::array<double, kChannels> sums{}, squares{};
  for (int result = 0; result < kResults; ++result) {
    const std::vector<float> values = residual();
    learn(values);
    for (size_t i = 0; i < values.size(); ++i) {
      sums[i % kChannels] += values[i] / double{kResults * kRows};
      squares[i % kChannels] += values[i] * values[i] / double{kResults * kRows};
    }
  }
  for (int channel = 0; channel < kChannels; ++channel) {
    EXPECT_NEAR(learned_[MS_CALIBRATION_TOTALS + channel], sums[channel], 1e-3);
    EXPECT_NEAR(learned_[MS_CALIBRATION_TOTALS + kChannels + channel],
                squares[channel] - sums[channel] * sums[channel], 1e-2);
  }
}

TEST_F(Calibration, ALongOneLetsAboutTheShareAskedForExceedTheThreshold) {
  for (int result = 0; result < 3 * MS_REMEMBERED_RESULTS; ++result) learn(residual());
  // A tenth of a normal distribution lies more than 1.28 standard deviations above its mean.
  int above = 0;
  for (int result = 0; result < 4000; ++result) above += score(residual(), 1.28F) > 1 ? 1 : 0;
  EXPECT_NEAR(above / 4000.0, 0.1, 0.03);
}

TEST_F(Calibration, ErasedFlashLeavesTheTrainedScore) {
  std::ranges::fill(learned_, NAN);
  EXPECT_EQ(score(residual(), 2), -1);
}

TEST(TimeKernels, ASmoothingShareIsCloseToTheLibrarysAtAnyTime) {
  for (int step = -12; step < 100; ++step) {
    const float seconds = std::pow(1.2F, static_cast<float>(step));
    float share = 0;
    ms_smoothing_share(&seconds, 0.5F, &share);
    EXPECT_NEAR(share / -std::expm1(-0.5 / seconds), 1, 3e-6) << seconds;
  }
}

}  // namespace
}  // namespace motesmith
