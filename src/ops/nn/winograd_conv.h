#pragma once

#include "graph/graph.h"

namespace motesmith::ops {

// Returns the same function, with Winograd's method for each convolution that it speeds up. The weights are
// transformed by nodes of their own, so that a trainer does that once a step. Only the trainer can run the
// result.
Graph with_winograd(const Graph& network);

}  // namespace motesmith::ops
