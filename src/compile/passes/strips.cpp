#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "compile/memory/footprint.h"
#include "compile/passes/layer_values.h"
#include "compile/passes/passes.h"

namespace motesmith {
namespace {

constexpr std::array kStrips{0, 2, 4, 8, 12, 16, 20, 24, 32, 48, 64};
// Memory below the peak is free. Raising the peak by 1% must save this many percent of the time.
constexpr double kTimeForMemory = 0.2;
constexpr double kCyclesPerValue = 15;

bool has_strips(const Value& node) {
  return node->attributes.contains("strip") && node->type.element == Element::i8 && node->type.rows() > 1;
}

// Each strip fetches the weights again, and without one a slower kernel runs.
double cycles_with_strip(const Value& node, int strip) {
  const auto work = static_cast<double>(work_of(*node));
  const double rate = !has_strips(node)            ? 1
                      : is_op(node, {"depthwise"}) ? (strip == 0 ? 14 : 2 + 2.0 / strip)
                                                   : (strip == 0 ? 2.5 : 1 + std::min(0.35, 2.0 / strip));
  return work == 0 ? 0 : work * rate + kCyclesPerValue * node->type.count();
}

// Each layer's peak memory, for each of kStrips.
using Peaks = std::map<Value, std::array<int, kStrips.size()>>;

Peaks peaks_of(const Graph& graph) {
  const Steps steps(graph);
  Peaks peaks;
  // Most of a layer's bands are alike.
  std::map<std::tuple<Value, Attributes, Shape, bool>, Peaks::mapped_type> known;
  Steps::Progress progress = steps.start();
  for (int step = 0; step < steps.count(); ++step) {
    if (progress.done[step]) continue;
    const Value& node = steps.node(step);
    if (has_strips(node)) {
      const bool keeps = steps.keeps_input(progress, step);
      const auto [added, is_new] =
          known.try_emplace({node->inputs[1], node->attributes, node->in(0).shape, keeps});
      for (size_t i = 0; i < kStrips.size(); ++i) {
        if (is_new) added->second[i] = added_bytes(with_attribute(node, "strip", kStrips[i]), keeps);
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

int best_budget(const Graph& graph, const Peaks& peaks, int least, int most) {
  std::set<int> budgets{least};
  for (const auto& [layer, bytes] : peaks) budgets.insert(bytes.begin(), bytes.end());
  const std::vector<Value> nodes = schedule(graph);
  std::pair<double, int> best{INFINITY, least};
  for (auto budget = budgets.find(least); budget != budgets.upper_bound(most); ++budget) {
    double cycles = 0;
    for (const Value& node : nodes)
      cycles += cycles_with_strip(node, peaks.contains(node) ? strip_within(peaks.at(node), *budget) : 0);
    best = std::min(best, {cycles * std::pow(*budget, kTimeForMemory), *budget});
  }
  return best.second;
}

}  // namespace

double modelled_cycles(const Graph& graph) {
  double cycles = 0;
  for (const Value& node : schedule(graph))
    cycles += cycles_with_strip(node, has_strips(node) ? node->integer("strip") : 0);
  return cycles;
}

Graph choose_strips(const Graph& graph, int workspace_bytes) {
  const int least = workspace_of(graph);
  if (least > workspace_bytes) return graph;
  const Peaks peaks = peaks_of(graph);
  // The plan's gaps can take it past the estimate.
  for (int budget = best_budget(graph, peaks, least, workspace_bytes), cut = budget / 64 + 1; budget > 0;
       budget -= cut, cut += cut / 2 + 1) {
    Graph result = rewrite(graph, [&](const Value& old, std::vector<Value> inputs) {
      const Value node = with_inputs(old, std::move(inputs));
      return peaks.contains(old) ? with_attribute(node, "strip", strip_within(peaks.at(old), budget)) : node;
    });
    if (workspace_of(result) <= workspace_bytes) return result;
  }
  return graph;
}

}  // namespace motesmith
