#pragma once

#include <cmath>
#include <numbers>

namespace motesmith {

// These are logarithms of the standard normal distribution's functions. The functions themselves underflow to
// 0 over most of a large space, which would leave no gradient to follow, so the far tail uses asymptotic
// series.
inline constexpr double kFarTail = -25;

inline double log_normal_density(double z) { return -(z * z + std::log(2 * std::numbers::pi)) / 2; }

inline double normal_cdf(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

inline double log_normal_cdf(double z) {
  if (z > kFarTail) return std::log(normal_cdf(z));
  return log_normal_density(z) - std::log(-z) + std::log1p(-1 / (z * z));
}

// Returns the logarithm of the mean of max(0, z + x), for a standard normal x.
inline double log_expected_improvement(double z) {
  if (z > kFarTail) return std::log(std::exp(log_normal_density(z)) + z * normal_cdf(z));
  return log_normal_density(z) - 2 * std::log(-z) + std::log1p(-3 / (z * z));
}

}  // namespace motesmith
