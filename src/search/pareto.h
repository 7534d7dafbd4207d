#pragma once

#include <cstddef>
#include <vector>

namespace motesmith {

// One point's value for each objective. Higher is better.
using Gains = std::vector<double>;

// Returns the indices of the points that no other dominates, in order. Of equal points, only the first is
// included.
std::vector<size_t> non_dominated(const std::vector<Gains>& points);

// Returns the volume that lies above `reference` and is dominated by some point.
double hypervolume(std::vector<Gains> points, const Gains& reference);

}  // namespace motesmith
