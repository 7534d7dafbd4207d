#include "search/surrogates/surrogate.h"

#include <gtest/gtest.h>

#include <utility>

#include "search/surrogates/kernel_fit.h"
#include "search/surrogates/normal.h"

namespace motesmith {
namespace {

using Eigen::VectorXd;

const Space kCube{{{"x", RealRange{0, 1}}, {"y", RealRange{0, 1}}, {"z", RealRange{0, 1}}}};

// A wave along x and a slope along y; z does nothing.
double wave(const VectorXd& point) { return std::sin(6 * point[0]) + point[1]; }

Samples noisy_wave(int count, double noise) {
  Random random(0);
  Samples samples{Eigen::MatrixXd(3, count), VectorXd(count)};
  for (double& coordinate : samples.points.reshaped()) coordinate = random.uniform();
  for (int i = 0; i < count; ++i) samples.values[i] = wave(samples.points.col(i)) + noise * random.normal();
  return samples;
}

TEST(Encoding, UnorderedChoicesAreEquallyFarApartAndInactiveOnesBetweenThem) {
  const Encoding encoding({{{"kind", Choices{{"a", "b", "c"}}}, {"size", Choices{{64, 8, 16}}}}});
  const auto distance = [&](const Point& a, const Point& b) {
    return (encoding.encode(a) - encoding.encode(b)).norm();
  };
  EXPECT_DOUBLE_EQ(distance({{"kind", "a"}}, {{"kind", "b"}}), 1);
  EXPECT_DOUBLE_EQ(distance({{"kind", "a"}}, {{"kind", "c"}}), 1);
  EXPECT_DOUBLE_EQ(distance({{"kind", "a"}}, {}), distance({{"kind", "b"}}, {}));
  EXPECT_DOUBLE_EQ(distance({{"size", 8}}, {{"size", 16}}), 0.5);
  EXPECT_DOUBLE_EQ(distance({{"size", 8}}, {{"size", 64}}), 1);
}

TEST(GaussianProcess, TheMisfitsDerivativesMatchFiniteDifferences) {
  constexpr double kStep = 1e-6;
  const Samples samples = noisy_wave(15, 0.1);
  MaternKernel kernel{Eigen::Vector3d(3, 1, 0.5), 1.5, 0.05};
  const NegativeLogLikelihood exact = negative_log_likelihood(kernel, samples);
  const auto by_log = [&](double& setting) {
    const double before = std::exchange(setting, setting * std::exp(kStep));
    const double changed = negative_log_likelihood(kernel, samples).value;
    setting = before;
    return (changed - exact.value) / kStep;
  };
  EXPECT_NEAR(exact.by_variance, by_log(kernel.variance), 1e-4);
  EXPECT_NEAR(exact.by_noise, by_log(kernel.noise_variance), 1e-4);
  for (int i = 0; i < 3; ++i) EXPECT_NEAR(exact.by_length[i], -by_log(kernel.inverse_lengths[i]), 1e-4);
}

TEST(GaussianProcess, AFitFindsTheNoiseAndWhatMatters) {
  const MaternKernel kernel = fit_kernel(Encoding(kCube), noisy_wave(80, 0.2));
  EXPECT_NEAR(std::sqrt(kernel.noise_variance), 0.2, 0.04);
  EXPECT_GT(kernel.inverse_lengths[0], 2 * kernel.inverse_lengths[1]);
  EXPECT_GT(kernel.inverse_lengths[1], 1.5 * kernel.inverse_lengths[2]);
}

TEST(GaussianProcess, BelievingAPointRemovesOnlyUncertainty) {
  GaussianProcess process({Eigen::Vector3d(3, 1, 1), 1, 0.01}, noisy_wave(10, 0.1));
  const Eigen::MatrixXd points = Eigen::MatrixXd::Identity(3, 3);
  const GpPrediction before = process.predict(points);
  process.believe(points.col(0));
  const GpPrediction after = process.predict(points);
  EXPECT_TRUE(after.mean.isApprox(before.mean));
  EXPECT_LT(after.std_dev[0], before.std_dev[0] / 100);
  EXPECT_NEAR(after.std_dev[1], before.std_dev[1], 0.05);
}

TEST(Surrogate, AFewOfManySamplesStillCoverTheFunction) {
  const Encoding encoding(kCube);
  Surrogate surrogate(encoding, {60, 40, 1.2});
  const Samples samples = noisy_wave(1000, 0);
  for (int i = 0; i < 1000; ++i) surrogate.add(samples.points.col(i), samples.values[i]);
  const auto [process, centre, scale] = surrogate.posterior();
  EXPECT_LT((centre + scale * process.mean(samples.points) - samples.values.array()).abs().mean(), 0.02);
}

TEST(Surrogate, WarpingKeepsADisasterFromHidingSmallDifferences) {
  const Encoding encoding({{{"x", RealRange{0, 1}}}});
  const auto visible_gain = [&](bool warp) {
    Surrogate surrogate(encoding, {60, 40, 1.2, warp});
    for (int i = 0; i <= 20; ++i)
      surrogate.add(VectorXd::Constant(1, i / 20.0), i < 4 ? 0.1 : 0.95 + i / 1e3);
    const Eigen::ArrayXd means = surrogate.posterior().process.mean(Eigen::RowVector2d(0.5, 1));
    return means[1] - means[0];
  };
  EXPECT_GT(visible_gain(true), 5 * visible_gain(false));
}

TEST(Normal, LogarithmsAreRightFarIntoTheTail) {
  EXPECT_NEAR(log_normal_cdf(-1), std::log(0.15865525), 1e-7);
  EXPECT_NEAR(log_expected_improvement(-1), std::log(0.08331547), 1e-7);
  for (const auto function : {log_normal_cdf, log_expected_improvement}) {
    EXPECT_NEAR(function(kFarTail - 1e-9), function(kFarTail + 1e-9), 1e-4);
    EXPECT_LT(function(-2000), function(-1000));
  }
}

}  // namespace
}  // namespace motesmith
