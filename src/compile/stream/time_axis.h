#pragma once

#include "graph/graph.h"

namespace motesmith {

// Reshapes an imported graph's input and values, so that time is their first axis. Converters flatten inputs,
// and put an axis of length 1 before a signal. The bytes of the input and the outputs stay the same.
Graph with_time_first(const Graph& graph);

}  // namespace motesmith
