#include <cfloat>
#include <cmath>

#include "compile/interpreter.h"
#include "compile/passes/layer_values.h"
#include "compile/passes/passes.h"
#include "ops/nn/sliding_window.h"

namespace motesmith {
namespace {

Value without_padding(const Value& node, bool /*is_only_user*/) {
  const Value& pad = node->inputs[0];
  if (!ops::has_window(*node) || !is_op(pad, ops::kPad) || is_op(node, ops::kAveragePool)) return nullptr;
  const bool is_pool = is_op(node, ops::kMaxPool);
  const float lowest = pad->type.element == Element::f32 ? -FLT_MAX : -128;
  if (pad->real("value") != (is_pool ? lowest : static_cast<float>(pad->type.quantization.zero_point)) ||
      pad->in(0).channels() != pad->type.channels()) {
    return nullptr;
  }
  ops::WindowAxes window_axes = ops::window_axes_of(*node);
  for (size_t axis = 0; axis < window_axes.size(); ++axis) {
    const int widest = std::max(window_axes[axis].before += pad->list("before")[axis],
                                window_axes[axis].after += pad->list("after")[axis]);
    if (is_pool && widest >= node->list("sizes")[axis]) return nullptr;
  }
  return ops::with_window_axes(node, pad->inputs[0], window_axes);
}

Value with_scale_or_offset(const Value& node, bool is_only_user) {
  const Value& layer = node->inputs[0];
  if (!is_op(node, ops::kMultiply, ops::kAdd, ops::kSubtract) || node->type.element != Element::f32 ||
      !is_only_user || !is_constant_layer(layer) || layer->integer("relu") != 0 || !node->inputs[1]->data ||
      node->in(1).rows() != 1) {
    return nullptr;
  }
  const Numbers operand = numbers_of(node->inputs[1]);
  Numbers weights = numbers_of(layer->inputs[1]), biases = numbers_of(layer->inputs[2]);
  const auto apply = [&](Numbers& numbers, const auto& operation) {
    for (size_t i = 0; i < numbers.size(); ++i)
      numbers[i] = operation(numbers[i], operand[i % operand.size()]);
  };
  if (is_op(node, ops::kAdd)) apply(biases, std::plus());
  if (is_op(node, ops::kSubtract)) apply(biases, std::minus());
  if (is_op(node, ops::kMultiply)) {
    apply(weights, std::multiplies());
    apply(biases, std::multiplies());
  }
  const Value folded = with_inputs(
      layer, {layer->inputs[0], constant_of(weights, layer->in(1)), constant_of(biases, layer->in(2))});
  return is_op(node, ops::kAdd) ? with_attribute(folded, "relu", node->integer("relu")) : folded;
}

Value without_clamp(const Value& clamp, bool is_only_user) {
  const Value& x = clamp->inputs[0];
  const bool is_float = x->type.element == Element::f32;
  if (clamp->real("high") != (is_float ? FLT_MAX : 127)) return nullptr;
  if (clamp->real("low") == (is_float ? -FLT_MAX : -128)) return x;
  const bool is_relu = clamp->real("low") == static_cast<float>(x->type.quantization.zero_point);
  return is_relu && is_only_user && x->attributes.contains("relu") ? with_attribute(x, "relu", 1) : nullptr;
}

Value with_joined_table(const Value& lookup, bool is_only_user) {
  Value x = lookup->inputs[0];
  if (!lookup->inputs[1]->data) return nullptr;
  Tensor table = *lookup->inputs[1]->data;
  if (is_op(x, ops::kLookup) && x->inputs[1]->data && is_only_user) {
    for (int i = 0; i < 256; ++i)
      table.bytes[i] = lookup->inputs[1]->data->bytes[static_cast<size_t>(x->inputs[1]->data->bytes[i])];
    x = x->inputs[0];
  }
  bool is_identity = x->type == lookup->type;
  for (int i = 0; i < 256; ++i) is_identity = is_identity && table.bytes[i] == static_cast<std::byte>(i);
  return is_identity ? x : with_inputs(lookup, {x, ops::constant(table)});
}

// A change of scale between two int8 forms needs no floats.
Value without_floats(const Value& quantized) {
  const Value& floats = quantized->inputs[0];
  if (!is_op(floats, ops::kDequantize)) return nullptr;
  std::vector<int8_t> levels(256);
  for (int i = 0; i < 256; ++i) levels[i] = static_cast<int8_t>(i);
  const Value all = ops::constant(Tensor::of(levels, {}, floats->in(0).quantization));
  const Tensor table = evaluated(with_inputs(quantized, {ops::dequantize(all)}));
  return with_joined_table(named(ops::lookup(floats->inputs[0], table), quantized->name), false);
}

}  // namespace

Graph fold_each(const Graph& graph, const std::function<Value(const Value& node, bool is_only_user)>& fold) {
  std::map<Value, int> uses;
  for (const Value& output : graph.outputs) ++uses[output];
  for (const Value& node : schedule(graph)) {
    for (const Value& input : node->inputs) ++uses[input];
  }
  std::map<Value, bool> is_shared;
  return rewrite(graph, [&](const Value& old, std::vector<Value> inputs) {
    const Value node = with_inputs(old, std::move(inputs));
    Value result = node->inputs.empty() ? nullptr : fold(node, !is_shared[node->inputs[0]]);
    if (!result) result = node;
    // A node that folds away hands its users to what replaces it.
    is_shared[result] = is_shared[result] || uses[old] > 1;
    return result;
  });
}

Graph fold_constants(const Graph& graph) {
  return fold_each(graph, [](const Value& node, bool) -> Value {
    int64_t operand_bytes = 0;
    for (const Value& input : node->inputs) {
      if (!input->data) return nullptr;
      operand_bytes += input->type.bytes();
    }
    if (node->type.bytes() > operand_bytes) return nullptr;
    const Tensor values = evaluated(node);
    const bool is_learned =
        std::ranges::any_of(node->inputs, [](const Value& in) { return in->op->role == Role::parameter; });
    const Value result = is_learned ? ops::parameter(node->name, values) : ops::constant(values, node->name);
    return std::ranges::all_of(numbers_of(result), [](double value) { return std::isfinite(value); })
               ? result
               : nullptr;
  });
}

Graph fold_padding(const Graph& graph) { return fold_each(graph, without_padding); }

Graph fold_batch_norm(const Graph& graph) { return fold_each(graph, with_scale_or_offset); }

Graph fold_activations(const Graph& graph) {
  return fold_each(graph, [](const Value& node, bool is_only_user) {
    if (is_op(node, ops::kClamp)) return without_clamp(node, is_only_user);
    if (is_op(node, ops::kQuantize)) return without_floats(node);
    return is_op(node, ops::kLookup) ? with_joined_table(node, is_only_user) : nullptr;
  });
}

}  // namespace motesmith
