#pragma once

#include "graph/graph.h"

namespace motesmith {

// Whether some rows of the node's result need only some rows of its inputs.
bool works_by_rows(const Value& node);

// The same function of one input, computed for one band of its output's rows after another. Every step must
// work by rows. Throws a GraphError if in some band a step would read only padding.
Graph in_bands(const Graph& graph, int bands);

}  // namespace motesmith
