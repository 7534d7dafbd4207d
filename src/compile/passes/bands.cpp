#include "compile/passes/bands.h"

#include "compile/passes/reach.h"
#include "graph/op.h"
#include "ops/ops.h"

namespace motesmith {
namespace {

// Builds the nodes that compute only these rows of the graph's output.
Value band_of(const Graph& graph, RowRange band) {
  const std::vector<Value> order = schedule(graph);
  std::map<Value, RowRange> computed{{graph.outputs[0], band}};
  for (auto node = order.rbegin(); node != order.rend(); ++node) {
    for (const Value& input : (*node)->inputs) {
      if (input->data) continue;
      const RowRange read =
          reach_of(*node).value_or(RowReach{}).read_by(computed[*node]).within(rows_of(input));
      (*node)->require(!read.is_empty(), "a band is empty");
      computed[input].add(read);
    }
  }
  computed[graph.inputs[0]].first = 0;
  return rewrite(graph,
                 [&](const Value& node, const std::vector<Value>& inputs) {
                   if (inputs.empty()) return node;
                   return on_rows(node, computed[node], [&](size_t i, RowRange read) {
                     return ops::slice_rows(inputs[i], read.first - computed[node->inputs[i]].first,
                                            read.count());
                   });
                 })
      .outputs[0];
}

}  // namespace

std::vector<Value> cut_points_of(const Graph& graph) {
  std::vector<Value> order = schedule(graph), cut_points;
  std::erase_if(order, [](const Value& node) { return node->data != nullptr; });
  std::map<Value, size_t> last_use;
  for (size_t at = 0; at < order.size(); ++at) {
    for (const Value& input : order[at]->inputs) last_use[input] = at;
  }
  for (size_t at = 0, needed_until = 0; at < order.size();
       needed_until = std::max(needed_until, last_use[order[at++]])) {
    if (needed_until <= at) cut_points.push_back(order[at]);
  }
  return cut_points;
}

Graph between(const Value& from, const Value& to) {
  const Value input = ops::input("x", from->type);
  return {{input}, substitute({{}, {to}}, {{from, input}}).outputs};
}

bool works_by_rows(const Value& node) { return node->op->traits.reach != Reach::all_rows && reach_of(node); }

Graph in_bands(const Graph& graph, int bands) {
  const Shape& shape = graph.outputs[0]->type.shape;
  const int height = (shape[0] + bands - 1) / bands;
  std::vector<Value> parts;
  for (int row = 0; row < shape[0]; row += height)
    parts.push_back(ops::flatten(band_of(graph, {row, std::min(row + height, shape[0])})));
  return {graph.inputs, {named(ops::reshape(ops::concat(parts), shape), graph.outputs[0]->name)}};
}

}  // namespace motesmith
