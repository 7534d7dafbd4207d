#pragma once

#include <climits>

#include "base/target.h"
#include "graph/graph.h"

namespace motesmith {

struct ScratchPrice {
  // Memory below the peak is free. Raising the peak by 1% must save this many percent of the time.
  double time_for_memory = 0.15;
  int free_bytes = 0;  // The workspace has this much anyway.
};

struct OptimiseOptions {
  // The passes give up speed to stay within this. If no form fits, the result is the smallest one found.
  int workspace_bytes = INT_MAX;
  std::function<void(std::string_view pass, const Graph& result)> after_pass;
  Target target;  // The passes choose the form that is fastest on this core.
  ScratchPrice price;
};

// These run the passes of passes.h over a graph with no effects. `simplify` removes work: int8 results stay
// the same to the bit, and float ones may round differently. `fit_memory` trades speed for memory, and
// changes no result.
Graph simplify(const Graph& graph, const OptimiseOptions& options = {});
Graph fit_memory(const Graph& graph, const OptimiseOptions& options = {});

inline Graph optimise(const Graph& graph, const OptimiseOptions& options = {}) {
  return fit_memory(simplify(graph, options), options);
}

}  // namespace motesmith
