#pragma once

#include <span>
#include <stop_token>
#include <vector>

namespace motesmith {

struct Clusters {
  std::vector<float> centres;  // The layout is [count][width].
  std::vector<int> of_row;     // Each row belongs to its nearest centre.
};

// Runs Lloyd's algorithm from evenly spaced rows. A centre that no row is nearest to stays where it was.
Clusters k_means(std::span<const float> rows, int width, int count, const std::stop_token& cancel = {});

}  // namespace motesmith
