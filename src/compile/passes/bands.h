#pragma once

#include "graph/graph.h"

namespace motesmith {

// True if each row of the node's result needs only some rows of its inputs.
bool works_by_rows(const Value& node);

// Rewrites a graph of one input to compute its output in bands of rows, one after another. Every step must
// work by rows. Throws a GraphError if a step would read only padding in some band.
Graph in_bands(const Graph& graph, int bands);

}  // namespace motesmith
