#include "compile/passes/optimise.h"

#include "base/error.h"
#include "compile/passes/passes.h"

namespace motesmith {

Graph optimise(const Graph& graph, const OptimiseOptions& options) {
  ensure(graph.effects.empty(), "a graph that is optimised has no effects");
  const int limit = options.workspace_bytes;
  const std::pair<const char*, std::function<Graph(const Graph&)>> passes[] = {
      {"fold_constants", fold_constants},
      {"fold_rearrangements", fold_rearrangements},
      {"fold_padding", fold_padding},
      {"fold_batch_norm", fold_batch_norm},
      {"fold_activations", fold_activations},
      {"fold_constant_channels", fold_constant_channels},
      {"remove_dead_channels", remove_dead_channels},
      {"order_steps", order_steps},
      {"fuse_in_bands", [&](const Graph& so_far) { return fuse_in_bands(so_far, limit, options.target); }},
      {"choose_strips", [&](const Graph& so_far) { return choose_strips(so_far, limit, options.target); }},
  };
  Graph result = graph;
  for (const auto& [name, pass] : passes) {
    result = pass(result);
    if (options.after_pass) options.after_pass(name, result);
  }
  return result;
}

}  // namespace motesmith
