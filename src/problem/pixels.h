#pragma once

#include "graph/graph.h"

namespace motesmith {

inline constexpr float kPixelScale = 1.0F / 64;

// Bytes of 0 to 255 become -2 to 2.
Value pixel_values(const Value& image);

// Makes an image's bytes go to an int8 network's input through one table, so that they never exist as floats.
Graph without_pixel_floats(const Graph& graph);

}  // namespace motesmith
