#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <vector>

// Ops with a Fourier transform share these sizes and tables.
namespace motesmith::ops {

inline constexpr double kTurn = 2 * std::numbers::pi;

inline int transform_size(int length) { return static_cast<int>(std::bit_ceil(std::max(4U, 1U * length))); }

// Returns a periodic Hann window whose peak is 2.
inline std::vector<double> hann_taper(int length) {
  std::vector<double> taper(length);
  for (int t = 0; t < length; ++t) taper[t] = 1 - std::cos(kTurn * t / length);
  return taper;
}

// Returns cos(2 pi k / size) for k from 0 to size / 2.
inline std::vector<double> cosines(int size) {
  // The sine is used because it gives exactly 0 at a quarter turn on every host.
  const int quarter = size / 4;
  std::vector<double> values;
  for (int k = 0; k <= size / 2; ++k) values.push_back(std::sin(kTurn * (quarter - k) / size));
  return values;
}

}  // namespace motesmith::ops
