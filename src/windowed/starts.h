#pragma once

#include "data/dataset.h"
#include "models/settings.h"

namespace motesmith {

// What an engineer would try first on such data, from the quickest up, and at least one point for each
// backbone in the space. `usual` has every setting's usual value.
std::vector<Point> first_points(const Space& space, const Point& usual, Medium medium, Kind kind);

// Whether such a start usually comes close to the best that a long search finds, for little training.
bool is_promising(const Point& start);

// Whether a program takes more memory or time as this rises.
bool is_size(const Parameter& parameter);

// One step toward a program that takes less memory and time, or nothing if there is none.
std::optional<Point> smaller_point(const Space& space, Point point);

}  // namespace motesmith
