#include <algorithm>
#include <array>
#include <climits>
#include <utility>

#include "base/error.h"
#include "compile/cost/cost_model.h"
#include "compile/memory/footprint.h"
#include "compile/passes/bands.h"
#include "compile/passes/passes.h"
#include "graph/print.h"
#include "ops/ops.h"

namespace motesmith {
namespace {

constexpr std::array kBandCounts{2, 3, 4, 6, 8, 12, 16};
constexpr size_t kMostFusedStages = 8;
// At most this many nodes are built while trying bands, which bounds the time for a very deep graph.
constexpr int kFusionEffort = 150'000;
// Each memory target is this share of the last. Their series does not depend on the limit, so a size that was
// reached under one limit is reached under any that allows it.
constexpr double kTargetStep = 0.88;
constexpr int kFitsCompared = 3;

// Chooses which stages, the parts between two cut points, to fuse.
class Fuser {
 public:
  explicit Fuser(const Graph& graph) : inputs_(graph.inputs), cut_points_(cut_points_of(graph)) {}

  // Uses dynamic programming to find the least memory above `target`, and then the least work. Parts are
  // planned by themselves, so the whole may need more. Also returns whether every part is within the target.
  std::pair<Graph, bool> within(int target) {
    struct Choice {
      int bytes;
      int64_t work = 0;
      size_t start = 0;
      const Graph* last = nullptr;
    };
    std::vector<Choice> best{{target}};
    for (size_t end = 1; end < cut_points_.size(); ++end) {
      const auto following = [&](size_t start, const Part& last) {
        return Choice{std::max(best[start].bytes, last.bytes), best[start].work + last.work, start,
                      &last.graph};
      };
      best.push_back(following(end - 1, part(end - 1, end, 1)));
      bool has_excess = false;
      for (size_t start = end;
           start-- > 0 && end - start <= kMostFusedStages && part(start, start + 1, 1).by_rows;) {
        has_excess = has_excess || part(start, start + 1, 1).bytes > target;
        if (!has_excess ||
            cut_points_[start]->type.bytes() + cut_points_[end]->type.bytes() > best[end].bytes)
          continue;
        const Choice other = following(start, in_fewest_bands(start, end, target));
        if (std::pair(other.bytes, other.work) < std::pair(best[end].bytes, best[end].work))
          best[end] = other;
      }
    }
    std::vector<const Graph*> parts;
    for (size_t end = best.size() - 1; end > 0; end = best[end].start) parts.push_back(best[end].last);
    Graph whole{inputs_, inputs_};
    for (auto next = parts.rbegin(); next != parts.rend(); ++next) whole = chain(whole, **next);
    return {whole, best.back().bytes == target};
  }

 private:
  struct Part {
    Graph graph;
    int bytes = INT_MAX;
    int64_t work = 0;
    bool by_rows = false;
  };

  const Part& part(size_t start, size_t end, int bands) {
    const auto [entry, is_new] = parts_.try_emplace({start, end, bands});
    if (!is_new || (bands > 1 && effort_ > kFusionEffort)) return entry->second;
    try {
      Graph graph = between(cut_points_[start], cut_points_[end]);
      if (bands > 1) graph = in_bands(graph, bands);
      const std::vector<Value> nodes = schedule(graph);
      effort_ += static_cast<int>(nodes.size());
      entry->second = {graph, workspace_of(graph), count_work(graph),
                       std::ranges::all_of(nodes, [](const Value& node) {
                         return node->inputs.empty() || works_by_rows(node);
                       })};
    } catch (const GraphError&) {
      ensure(bands > 1, "a stage is a graph by itself");
    }
    return entry->second;
  }

  // Returns the part in the fewest bands that meet the target, or else in the most bands.
  const Part& in_fewest_bands(size_t start, size_t end, int target) {
    const Part& finest = part(start, end, kBandCounts.back());
    for (const int bands : kBandCounts) {
      if (finest.bytes <= target && part(start, end, bands).bytes <= target) return part(start, end, bands);
    }
    return finest;
  }

  std::vector<Value> inputs_, cut_points_;
  std::map<std::tuple<size_t, size_t, int>, Part> parts_;
  int effort_ = 0;
};

}  // namespace

Graph fuse_in_bands(const Graph& graph, int workspace_bytes, const Target& core) {
  if (graph.inputs.size() != 1 || graph.outputs.size() != 1 ||
      cut_points_of(graph).back() != graph.outputs[0])
    return graph;
  // Graphs that fit are ranked by speed, and come before the others, which are ranked by size.
  const auto rank = [&](const Graph& lean) {
    const int bytes = workspace_of(lean);
    if (bytes > workspace_bytes) return std::pair(bytes, int64_t{0});
    return std::pair(0, estimated_cycles(choose_strips(lean, workspace_bytes, core), core));
  };
  const int unfused_bytes = workspace_of(graph);
  // With this much room, the layers have enough scratch memory without fusion.
  if (unfused_bytes <= workspace_bytes * kTargetStep * kTargetStep) return graph;
  Graph best = graph;
  auto best_rank = rank(graph);
  Fuser fuser(graph);
  uint64_t last_seen = fingerprint(graph);
  double target = unfused_bytes;
  for (int fits = 0; fits < kFitsCompared;) {
    target *= kTargetStep;
    const auto [fused, is_reached] = fuser.within(static_cast<int>(target));
    if (const uint64_t seen = fingerprint(fused); std::exchange(last_seen, seen) != seen) {
      const auto its_rank = rank(fused);
      fits += its_rank.first == 0;
      if (its_rank < best_rank) std::tie(best, best_rank) = std::tie(fused, its_rank);
    }
    if (!is_reached || target < 4) break;
  }
  return best;
}

}  // namespace motesmith
