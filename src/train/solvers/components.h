#pragma once

#include <span>
#include <stop_token>
#include <vector>

namespace motesmith {

// Principal components are the directions in which centred rows vary most.
struct Components {
  // The layout is [width][count]. Each has length 1, or 0 if the rows span fewer directions.
  std::vector<float> directions;
  std::vector<double> variances;  // Each direction has a variance.
  double total_variance = 0;
};

Components principal_components(std::span<const float> rows, int width, int count,
                                const std::stop_token& cancel = {});

// Finding the components takes this many products of the rows with the directions.
inline constexpr int kComponentPasses = 24;

}  // namespace motesmith
