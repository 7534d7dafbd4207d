#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "compile/cost/cost_model.h"
#include "compile/memory/footprint.h"
#include "compile/passes/passes.h"
#include "ops/nn/weighted_layer.h"

namespace motesmith {
namespace {

constexpr std::array kStrips{0, 2, 4, 8, 12, 16, 20, 24, 32, 48, 64};

// This holds each layer's peak memory, for each of kStrips.
using Peaks = std::map<Value, std::array<int, kStrips.size()>>;

Peaks peaks_of(const Graph& graph) {
  const Steps steps(graph);
  Peaks peaks;
  // Most bands of a layer have the same shape, so their sizes are cached.
  std::map<std::tuple<Value, Attributes, Shape, bool>, Peaks::mapped_type> known;
  Steps::Progress progress = steps.start();
  for (int step = 0; step < steps.count(); ++step) {
    if (progress.done[step]) continue;
    const Value& node = steps.node(step);
    if (has_strips(*node) && !node->attributes.contains(ops::kSmallCode)) {
      const bool keeps = steps.keeps_input(progress, step);
      const auto [added, is_new] =
          known.try_emplace({node->inputs[1], node->attributes, node->in(0).shape, keeps});
      for (size_t i = 0; i < kStrips.size(); ++i) {
        if (is_new) added->second[i] = added_bytes(ops::with_strip(node, kStrips[i]), keeps);
        peaks[node][i] = progress.held_bytes + added->second[i];
      }
    }
    progress = steps.after(progress, step);
  }
  return peaks;
}

int strip_within(const Peaks::mapped_type& peaks, int budget) {
  size_t choice = kStrips.size() - 1;
  while (choice > 0 && peaks[choice] > budget) --choice;
  return kStrips[choice];
}

int best_budget(const Graph& graph, const Peaks& peaks, int least, int most, const Target& core,
                double time_for_memory) {
  std::set<int> budgets{least};
  for (const auto& [layer, bytes] : peaks) budgets.insert(bytes.begin(), bytes.end());
  const std::vector<Value> nodes = schedule(graph);
  std::pair<double, int> best{INFINITY, least};
  for (auto budget = budgets.find(least); budget != budgets.upper_bound(most); ++budget) {
    int64_t cycles = 0;
    for (const Value& node : nodes)
      cycles +=
          estimated_cycles(*node, core, peaks.contains(node) ? strip_within(peaks.at(node), *budget) : 0);
    best = std::min(best, {static_cast<double>(cycles) * std::pow(*budget, time_for_memory), *budget});
  }
  return best.second;
}

}  // namespace

Graph choose_strips(const Graph& graph, int workspace_bytes, const Target& core, ScratchPrice price) {
  const int least = std::max(workspace_of(graph), std::min(price.free_bytes, workspace_bytes));
  if (least > workspace_bytes) return graph;
  const Peaks peaks = peaks_of(graph);
  // Gaps in the memory plan can take it past the estimate, so the budget shrinks until the plan fits.
  for (int budget = best_budget(graph, peaks, least, workspace_bytes, core, price.time_for_memory),
           cut = budget / 64 + 1;
       budget > 0; budget -= cut, cut += cut / 2 + 1) {
    Graph result = rewrite(graph, [&](const Value& old, std::vector<Value> inputs) {
      const Value node = with_inputs(old, std::move(inputs));
      return peaks.contains(old) ? ops::with_strip(node, strip_within(peaks.at(old), budget)) : node;
    });
    if (workspace_of(result) <= workspace_bytes) return result;
  }
  return graph;
}

}  // namespace motesmith
