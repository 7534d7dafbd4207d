#include "compile/passes/reach.h"

#include "compile/passes/layer_values.h"
#include "ops/nn/sliding_window.h"

namespace motesmith {
namespace {

// True for a loop that applies one function to each row of its sequences.
bool maps_rows(const Value& scan) {
  const auto captured = scan->inputs.begin() + scan->integer("sequences");
  const auto is_constant = [](const Value& input) { return input->data != nullptr; };
  return scan->body->outputs.size() == 1 && std::none_of(scan->inputs.begin(), captured, is_constant) &&
         std::all_of(captured, scan->inputs.end(), is_constant);
}

// True if a constant operand serves every row alike, and any other input has a row for each of the first's.
bool has_inputs_in_step(const Value& node) {
  if (node->op->traits.has_weights) return is_constant_layer(node);
  if (node->op->traits.broadcasts)
    return node->inputs[1]->data ? node->in(1).shape.size() < node->type.shape.size()
                                 : node->in(1).shape == node->type.shape;
  const bool joins = is_op(node, ops::kConcat);
  return std::all_of(node->inputs.begin() + 1, node->inputs.end(),
                     [&](const Value& input) { return (input->data == nullptr) == joins; });
}

}  // namespace

std::optional<RowReach> reach_of(const Value& node) {
  if (node->inputs.empty() || node->inputs[0]->data || node->type.shape.size() < 2 ||
      node->in(0).shape.size() < 2)
    return std::nullopt;
  const int rows_in = node->in(0).shape[0], rows_out = node->type.shape[0];
  if (is_op(node, ops::kSliceRows)) return RowReach{.before = -node->integer("first")};
  if (is_op(node, ops::kReshape) && rows_in % rows_out == 0)
    return RowReach{rows_in / rows_out, rows_in / rows_out};
  if (is_op(node, ops::kScan) && maps_rows(node)) return RowReach{};
  // Only a NaN makes `clean` read other rows. Whoever splits it must carry the last readings over.
  if (is_op(node, ops::kClean)) return RowReach{};
  if (node->op->traits.reach == Reach::all_rows || !has_inputs_in_step(node)) return std::nullopt;
  if (node->op->traits.reach == Reach::frames)
    return RowReach{node->integer("length"), node->integer("step")};
  if (!ops::has_window(*node)) return RowReach{};
  const ms_axis_t axis = ops::geometry_of(*node).rows;
  return RowReach{(axis.taps - 1) * axis.dilation + 1, ops::window_axes_of(*node)[0].stride, axis.pad};
}

Value on_rows(const Value& node, RowRange rows, const std::function<Value(size_t, RowRange)>& part_of) {
  const RowRange wanted = reach_of(node).value_or(RowReach{}).read_by(rows),
                 read = wanted.within(rows_of(node->inputs[0]));
  node->require(!read.is_empty(), "some rows read only padding");
  if (is_op(node, ops::kSliceRows)) return part_of(0, read);
  if (ops::has_window(*node)) {
    ops::WindowAxes window_axes = ops::window_axes_of(*node);
    window_axes[0].before = read.first - wanted.first;
    window_axes[0].after = wanted.end - read.end;
    return ops::with_window_axes(node, part_of(0, read), window_axes);
  }
  Node part = *node;
  for (size_t i = 0; i < part.inputs.size(); ++i) {
    if (!part.inputs[i]->data) part.inputs[i] = part_of(i, read);
  }
  if (is_op(node, ops::kReshape)) std::get<Shape>(part.attributes.at("shape"))[0] = rows.count();
  if (is_op(node, ops::kScan)) part.attributes["steps"] = rows.count();
  return make(std::move(part));
}

}  // namespace motesmith
