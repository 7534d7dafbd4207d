#include "compile/stream/time_axis.h"

#include "ops/nn/sliding_window.h"

namespace motesmith {
namespace {

Value before_reshapes(Value value) {
  while (is_op(value, ops::kReshape)) value = value->inputs[0];
  return value;
}

Shape without_leading_ones(Shape shape) {
  while (shape.size() > 2 && shape[0] == 1) shape.erase(shape.begin());
  return shape;
}

// The first convolution or pool shows the shape that the input really has.
Shape signal_shape(const Graph& graph) {
  const TensorType& input = graph.inputs.at(0)->type;
  for (const Value& node : schedule(graph)) {
    if (ops::has_window(*node) && node->in(0).count() == input.count())
      return without_leading_ones(node->in(0).shape);
  }
  return without_leading_ones(input.shape);
}

// Builds a step on its inputs as they were before any reshape, if that gives the same values.
Value on_signals(const Value& node, std::vector<Value> inputs) {
  const OpTraits& traits = node->op->traits;
  const Shape shape = before_reshapes(inputs[0])->type.shape;
  const bool takes_any_shape = traits.element_wise && !traits.broadcasts;
  const auto is_alike = [&](const Value& input) {
    return input->data ? input->type.shape.size() == 1 : input->type.rows() == inputs[0]->type.rows();
  };
  const bool takes_rows = (traits.broadcasts || is_op(node, ops::kConcat)) &&
                          shape.back() == inputs[0]->type.channels() && std::ranges::all_of(inputs, is_alike);
  if (!takes_any_shape && !takes_rows) return with_inputs(node, std::move(inputs));
  for (Value& input : inputs) {
    if (input->data) continue;
    Shape own = shape;
    if (takes_rows) own.back() = input->type.channels();
    input = ops::reshape(before_reshapes(input), own);
  }
  return ops::reshape(with_inputs(node, std::move(inputs)), node->type.shape);
}

}  // namespace

Graph with_time_first(const Graph& graph) {
  const Value& flat = graph.inputs.at(0);
  const Value signal = ops::input(flat->name, flat->type.with_shape(signal_shape(graph)));
  Graph result = rewrite(graph, [&](const Value& node, std::vector<Value> inputs) {
    if (node == flat) return ops::reshape(signal, flat->type.shape);
    if (inputs.empty() || inputs[0]->data) return with_inputs(node, std::move(inputs));
    if (is_op(node, ops::kReshape)) return ops::reshape(before_reshapes(inputs[0]), node->type.shape);
    return on_signals(node, std::move(inputs));
  });
  result.inputs = {signal};
  return result;
}

}  // namespace motesmith
