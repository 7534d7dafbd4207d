#pragma once

#include "graph/graph.h"

namespace motesmith {

// Returns the layer of each node of a schedule. An unnamed node, such as one of a feature's several steps,
// belongs to the first layer that uses it, or else to `outer`.
std::map<const Node*, std::string> layers_of(const std::vector<Value>& order, const std::string& outer = "");

}  // namespace motesmith
