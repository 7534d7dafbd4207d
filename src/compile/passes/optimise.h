#pragma once

#include <climits>

#include "graph/graph.h"

namespace motesmith {

struct OptimiseOptions {
  // Speed is given up to stay within this. Where nothing does, the result is the smallest found.
  int workspace_bytes = INT_MAX;
  std::function<void(std::string_view pass, const Graph& result)> after_pass;
};

// Runs compile/passes.h over a graph with no effects. int8 results stay the same to the bit, and float ones
// may round differently.
Graph optimise(const Graph& graph, const OptimiseOptions& options = {});

}  // namespace motesmith
