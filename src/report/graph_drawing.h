#pragma once

#include "graph/graph.h"

namespace motesmith {

// An SVG with a box for each layer, in the order that they run, and an arrow for each value that passes
// between two. One column stays legible at any length and on any screen: an arrow that skips boxes goes round
// them. `style_of` colours a box by its layer's name.
std::string draw_graph(const Graph& graph, const std::function<std::string(const std::string&)>& style_of);

}  // namespace motesmith
