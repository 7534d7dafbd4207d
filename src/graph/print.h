#pragma once

#include "graph/graph.h"

namespace motesmith {

// Prints a line for each node: `%3 = dense(%0, %1, %2) relu=1 : f32[16]  # hidden1`.
std::string to_string(const Graph& graph);
std::string to_string(const Program& program);

// Returns a hash that is equal for graphs with the same steps and the same constants.
uint64_t fingerprint(const Graph& graph);

}  // namespace motesmith
