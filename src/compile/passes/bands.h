#pragma once

#include "graph/graph.h"

namespace motesmith {

// True if each row of the node's result needs only some rows of its inputs.
bool works_by_rows(const Value& node);

// Rewrites a graph of one input to compute its output in bands of rows, one after another. Every step must
// work by rows. Throws a GraphError if a step would read only padding in some band.
Graph in_bands(const Graph& graph, int bands);

// Returns the cut points, which are the values that every path from the input to the output passes through.
std::vector<Value> cut_points_of(const Graph& graph);
// Returns the steps from one cut point to another, as a graph of their own.
Graph between(const Value& from, const Value& to);

}  // namespace motesmith
