#pragma once

#include <climits>

#include "base/target.h"
#include "graph/graph.h"

namespace motesmith {

struct OptimiseOptions {
  // The passes give up speed to stay within this. If no form fits, the result is the smallest one found.
  int workspace_bytes = INT_MAX;
  std::function<void(std::string_view pass, const Graph& result)> after_pass;
  Target target;  // The passes choose the form that is fastest on this core.
};

// Runs the passes of passes.h over a graph with no effects. int8 results stay the same to the bit, and float
// ones may round differently.
Graph optimise(const Graph& graph, const OptimiseOptions& options = {});

}  // namespace motesmith
