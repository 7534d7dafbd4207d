#pragma once

#include <map>

#include "graph/op.h"

namespace motesmith {

using Ranges = std::map<Value, ValueRange>;

// A node with this attribute stays in float.
inline constexpr const char* kKeepsFloat = "keeps_float";

// Returns the values whose ranges `to_int8` may ask for.
std::vector<Value> calibrated_values(const Graph& graph);

// Turns everything that depends on a parameter into int8, wherever its op can. Features before that part, ops
// with no int8 form and the outputs stay in float, with conversions between.
Graph to_int8(const Graph& graph, const Ranges& ranges);

}  // namespace motesmith
