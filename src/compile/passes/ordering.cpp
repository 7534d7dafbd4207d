#include <algorithm>
#include <unordered_map>

#include "base/random.h"
#include "compile/memory/footprint.h"
#include "compile/passes/passes.h"

namespace motesmith {
namespace {

// The beam's width is this divided by the square of the number of steps. For a small graph it holds every set
// of steps, so the search is exact.
constexpr int64_t kOrderingEffort = 200'000;

struct Prefix {
  uint64_t set = 0;  // This is a hash of the set of steps that have run.
  int held_bytes = 0, peak_bytes = 0;
  int step = -1, parent = -1;  // These are the last step, and the prefix that came before it.
};

// Runs a beam search over the sets of steps that have run, which keeps the most promising sets of each size.
std::vector<Value> best_order(const Steps& steps) {
  std::map<std::pair<int, bool>, int> added;
  const auto peak_during = [&](const Steps::Progress& progress, int step) {
    const bool keeps = steps.keeps_input(progress, step);
    const auto [entry, is_new] = added.try_emplace({step, keeps});
    if (is_new) entry->second = added_bytes(steps.node(step), keeps);
    return progress.held_bytes + entry->second;
  };
  const auto width =
      static_cast<size_t>(std::max<int64_t>(kOrderingEffort / (steps.count() * steps.count() + 1), 2));
  std::vector<std::vector<Prefix>> sizes{{{.held_bytes = steps.start().held_bytes}}};
  // This is the progress of the longest prefixes. Most candidates are dropped, so it is computed only for
  // those that are kept.
  std::vector<Steps::Progress> reached{steps.start()};
  for (auto left = std::ranges::count(steps.start().done, false); left > 0; --left) {
    std::vector<Prefix> longer;
    std::unordered_map<uint64_t, size_t> places;
    for (int parent = 0; parent < std::ssize(sizes.back()); ++parent) {
      const Prefix& prefix = sizes.back()[parent];
      const Steps::Progress& progress = reached[parent];
      for (int step = 0; step < steps.count(); ++step) {
        if (!steps.is_ready(progress, step)) continue;
        const Prefix next{prefix.set ^ derive_seed(0, step), steps.held_after(progress, step),
                          std::max(prefix.peak_bytes, peak_during(progress, step)), step, parent};
        const auto [place, is_new] = places.try_emplace(next.set, longer.size());
        if (is_new) {
          longer.push_back(next);
        } else if (next.peak_bytes < longer[place->second].peak_bytes) {
          longer[place->second] = next;
        }
      }
    }
    std::ranges::stable_sort(
        longer, {}, [](const Prefix& prefix) { return std::pair(prefix.peak_bytes, prefix.held_bytes); });
    longer.resize(std::min(longer.size(), width));
    std::vector<Steps::Progress> further(longer.size());
    std::ranges::transform(longer, further.begin(), [&](const Prefix& prefix) {
      return steps.after(reached[prefix.parent], prefix.step);
    });
    reached = std::move(further);
    sizes.push_back(std::move(longer));
  }
  std::vector<Value> order(sizes.size() - 1);
  for (size_t size = order.size(), index = 0; size > 0; index = sizes[size--][index].parent)
    order[size - 1] = steps.node(sizes[size][index].step);
  return order;
}

}  // namespace

Graph order_steps(const Graph& graph) {
  Graph lean = with_least_scratch(graph);
  const Graph ordered{lean.inputs, lean.outputs, best_order(Steps(lean))};
  return workspace_of(ordered) < workspace_of(lean) ? ordered : lean;
}

}  // namespace motesmith
