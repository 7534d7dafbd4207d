#include "compile/passes/optimise.h"

#include "base/error.h"
#include "compile/passes/passes.h"

namespace motesmith {

namespace {

using NamedPass = std::pair<const char*, std::function<Graph(const Graph&)>>;

Graph run_passes(Graph graph, std::initializer_list<NamedPass> passes, const OptimiseOptions& options) {
  ensure(graph.effects.empty(), "a graph that is optimised has no effects");
  for (const auto& [name, pass] : passes) {
    graph = pass(graph);
    if (options.after_pass) options.after_pass(name, graph);
  }
  return graph;
}

}  // namespace

Graph simplify(const Graph& graph, const OptimiseOptions& options) {
  return run_passes(graph,
                    {{"fold_constants", fold_constants},
                     {"fold_rearrangements", fold_rearrangements},
                     {"fold_padding", fold_padding},
                     {"fold_batch_norm", fold_batch_norm},
                     {"fold_activations", fold_activations},
                     {"fold_constant_channels", fold_constant_channels},
                     {"remove_dead_channels", remove_dead_channels}},
                    options);
}

Graph fit_memory(const Graph& graph, const OptimiseOptions& options) {
  const int limit = options.workspace_bytes;
  return run_passes(
      graph,
      {{"order_steps", order_steps},
       {"fuse_in_bands", [&](const Graph& so_far) { return fuse_in_bands(so_far, limit, options.target); }},
       {"choose_strips",
        [&](const Graph& so_far) { return choose_strips(so_far, limit, options.target, options.price); }}},
      options);
}

}  // namespace motesmith
