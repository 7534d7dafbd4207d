#pragma once

#include <span>
#include <stop_token>
#include <vector>

namespace motesmith {

// The directions in which centred rows vary most.
struct Components {
  std::vector<float> directions;  // [width][count], each of length 1, or 0 where the rows span fewer
  std::vector<double> variances;  // along each
  double total_variance = 0;
};

Components principal_components(std::span<const float> rows, int width, int count,
                                const std::stop_token& cancel = {});

// Products of the rows by the directions that it takes.
inline constexpr int kComponentPasses = 24;

}  // namespace motesmith
