#pragma once

#include <vector>

#include "graph/graph.h"

namespace motesmith {

// Differentiates in reverse mode, from graph to graph. The result is ordinary nodes, which can be trained on
// or compiled for the device. Gives the gradient of the sum of each output times its seed, with respect to
// each of `wrt`. Throws a GraphError if an op on the way has no gradient.
std::vector<Value> differentiate(const std::vector<Value>& outputs, const std::vector<Value>& seeds,
                                 const std::vector<Value>& wrt);

}  // namespace motesmith
