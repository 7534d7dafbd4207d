#include <algorithm>
#include <map>

#include "compile/passes/bands.h"
#include "compile/passes/passes.h"
#include "compile/passes/reach.h"
#include "ops/ops.h"

namespace motesmith {
namespace {

// A shorter chunk would save little memory, and take many calls.
constexpr int kFewestChunkRows = 8;

// Finds the values whose rows each come from one tile of the window's rows, with no overlap, and gives the
// number of rows in a tile. Only one of them cleans the readings, since a loop has one carry.
std::map<Value, int> tiled_values(const Graph& graph) {
  std::map<Value, int> tiles{{graph.inputs[0], 1}};
  bool has_clean = false;
  for (const Value& node : schedule(graph)) {
    const std::optional<RowReach> reach = reach_of(node);
    if (!reach || reach->span != reach->step || reach->before != 0 || node->op->traits.has_weights) continue;
    const auto is_tiled = [&](const Value& input) {
      return input->data || (tiles.contains(input) && rows_of(input).end == rows_of(node).end * reach->step);
    };
    if (!std::ranges::all_of(node->inputs, is_tiled)) continue;
    if (is_op(node, ops::kClean) && std::exchange(has_clean, true)) continue;
    tiles[node] = tiles.at(node->inputs[0]) * reach->step;
  }
  return tiles;
}

Value cleaned_together(const Value& earlier, const Value& later) {
  const int rows = earlier->type.rows() + later->type.rows();
  return ops::clean(ops::reshape(ops::concat({ops::flatten(earlier), ops::flatten(later)}),
                                 {rows, later->type.channels()}));
}

class ChunkLoop {
 public:
  ChunkLoop(const Value& window, const std::map<Value, int>& tiles, int chunk_rows)
      : window_(window), tiles_(tiles), chunk_rows_(chunk_rows) {
    Shape shape = window->type.shape;
    shape.insert(shape.begin(), shape[0] / chunk_rows);
    shape[1] = chunk_rows;
    loop_ = {.steps = shape[0], .sequences = {ops::reshape(window, shape)}};
  }

  // A NaN takes the reading before it, so the loop carries the last row from each chunk to the next.
  Value looped(const Value& wanted) const {
    ops::Scan loop = loop_;
    for (const Value& node : schedule({{window_}, {wanted}})) {
      if (is_op(node, ops::kClean)) loop.carry = first_readings(node->inputs[0]);
    }
    const Value chunks = ops::scan(loop, [&](const std::vector<Value>& inputs) -> std::vector<Value> {
      Value last_row;
      const Value part = chunk_of(wanted, inputs.back(), [&](const Value& readings) {
        const Value both = cleaned_together(inputs[0], readings);
        last_row = ops::slice_rows(both, readings->type.rows(), 1);
        return ops::slice_rows(both, 1, readings->type.rows());
      });
      if (!last_row) return {part};
      // A copy lets the steps that follow overwrite the readings.
      return {part, ops::concat({last_row})};
    });
    return ops::reshape(named(chunks, wanted->name), wanted->type.shape);
  }

 private:
  Value chunk_of(const Value& wanted, const Value& chunk,
                 const std::function<Value(const Value&)>& clean) const {
    const auto build = [&](const Value& node, const std::vector<Value>& inputs) {
      if (node == window_) return chunk;
      if (!tiles_.contains(node)) return node;
      if (is_op(node, ops::kClean)) return clean(inputs[0]);
      return on_rows(node, {0, chunk_rows_ / tiles_.at(node)}, [&](size_t i, RowRange) { return inputs[i]; });
    };
    return rewrite({{window_}, {wanted}}, build).outputs[0];
  }

  // Returns each channel's first reading that is no NaN, by a loop from the last chunk to the first.
  Value first_readings(const Value& readings) const {
    ops::Scan back = loop_;
    back.reverse = true;
    back.carry = ops::zeros({1, readings->type.channels()});
    const Value firsts = ops::scan(back, [&](const std::vector<Value>& inputs) {
      const Value first =
          ops::slice_rows(cleaned_together(chunk_of(readings, inputs[1], {}), inputs[0]), 0, 1);
      return std::vector{first, first};
    });
    return ops::reshape(ops::slice_rows(named(firsts, "readings"), 0, 1), back.carry->type.shape);
  }

  Value window_;
  const std::map<Value, int>& tiles_;
  int chunk_rows_;
  ops::Scan loop_;
};

}  // namespace

std::optional<Graph> fit_in_chunks(const Graph& graph, const OptimiseOptions& options) {
  if (graph.inputs.size() != 1 || graph.outputs.size() != 1) return std::nullopt;
  const Value& window = graph.inputs[0];
  const std::map<Value, int> tiles = tiled_values(graph);
  Value smallest = window;
  for (const Value& cut : cut_points_of(graph)) {
    if (tiles.contains(cut) && cut->type.bytes() < smallest->type.bytes()) smallest = cut;
  }
  const int rows = rows_of(window).end;
  int chunk_rows = tiles.at(smallest);
  while (chunk_rows < rows && (chunk_rows < kFewestChunkRows || rows % chunk_rows != 0))
    chunk_rows += tiles.at(smallest);
  if (smallest == window || chunk_rows == rows) return std::nullopt;
  return chain({{window}, {ChunkLoop(window, tiles, chunk_rows).looped(smallest)}},
               fit_memory(between(smallest, graph.outputs[0]), options));
}

}  // namespace motesmith
