#include "compile/passes/bands.h"

#include <climits>

#include "compile/passes/layer_values.h"
#include "ops/nn/sliding_window.h"

namespace motesmith {
namespace {

struct Rows {
  int first = INT_MAX, end = INT_MIN;
};

// Returns the input rows that these output rows read, including any padding.
Rows rows_read(const Value& node, Rows rows) {
  if (!ops::has_window(*node)) return rows;
  const ms_axis_t axis = ops::geometry_of(*node).rows;
  return {rows.first * axis.stride - axis.pad,
          (rows.end - 1) * axis.stride - axis.pad + (axis.taps - 1) * axis.dilation + 1};
}

// Builds the nodes that compute only these rows of the graph's output.
Value band_of(const Graph& graph, Rows band) {
  const std::vector<Value> order = schedule(graph);
  std::map<Value, Rows> computed{{graph.outputs[0], band}};
  const auto inside = [](const Value& value, Rows rows) {
    return Rows{std::max(rows.first, 0), std::min(rows.end, value->type.shape[0])};
  };
  for (auto node = order.rbegin(); node != order.rend(); ++node) {
    for (const Value& input : (*node)->inputs) {
      if (input->data) continue;
      const Rows read = inside(input, rows_read(*node, computed[*node]));
      (*node)->require(read.first < read.end, "a band is empty");
      computed[input] = {std::min(computed[input].first, read.first),
                         std::max(computed[input].end, read.end)};
    }
  }
  computed[graph.inputs[0]].first = 0;
  return rewrite(graph,
                 [&](const Value& node, std::vector<Value> inputs) {
                   if (inputs.empty()) return node;
                   const Rows wanted = rows_read(node, computed[node]),
                              read = inside(node->inputs[0], wanted);
                   for (size_t i = 0; i < inputs.size(); ++i) {
                     if (!inputs[i]->data)
                       inputs[i] = ops::slice_rows(inputs[i], read.first - computed[node->inputs[i]].first,
                                                   read.end - read.first);
                   }
                   if (!ops::has_window(*node)) return with_inputs(node, std::move(inputs));
                   ops::WindowAxes window_axes = ops::window_axes_of(*node);
                   window_axes[0].before = read.first - wanted.first;
                   window_axes[0].after = wanted.end - read.end;
                   return ops::with_window_axes(node, inputs[0], window_axes);
                 })
      .outputs[0];
}

}  // namespace

bool works_by_rows(const Value& node) {
  if (node->type.shape.size() < 2 || node->inputs[0]->data) return false;
  if (node->op->traits.broadcasts)
    return node->inputs[1]->data ? node->in(1).shape.size() < node->type.shape.size()
                                 : node->in(1).shape == node->type.shape;
  if (node->op->traits.has_weights && !is_constant_layer(node)) return false;
  return node->op->traits.reach == Reach::same_row || node->op->traits.reach == Reach::window;
}

Graph in_bands(const Graph& graph, int bands) {
  const Shape& shape = graph.outputs[0]->type.shape;
  const int height = (shape[0] + bands - 1) / bands;
  std::vector<Value> parts;
  for (int row = 0; row < shape[0]; row += height)
    parts.push_back(ops::flatten(band_of(graph, {row, std::min(row + height, shape[0])})));
  return {graph.inputs, {named(ops::reshape(ops::concat(parts), shape), graph.outputs[0]->name)}};
}

}  // namespace motesmith
