#include <cmath>

#include "compile/passes/layer_values.h"
#include "compile/passes/passes.h"
#include "ops/nn/weighted_layer.h"

namespace motesmith {
namespace {

// Each channel has a range. It is of quantised values for int8, and otherwise of real values.
using Bounds = std::vector<ValueRange>;

Bounds any_values(const TensorType& type) {
  return Bounds(type.channels(),
                type.element == Element::i8 ? ValueRange{-128, 127} : ValueRange{-INFINITY, INFINITY});
}

// Moves constant input channels into the bias. In a padded layer only a constant zero can move, because any
// other would contribute differently at the border.
Value absorbing_constants(const Value& layer, const Bounds& inputs) {
  const int ins = layer->in(0).channels(), outs = layer->type.channels();
  const bool is_depthwise = layer->op->traits.keeps_channels, padded = ops::is_padded(*layer);
  const auto zero = static_cast<float>(layer->in(0).quantization.zero_point);
  const auto is_absorbed = [&](const ValueRange& x) { return x.low == x.high && (!padded || x.low == zero); };
  if (std::ranges::none_of(inputs, is_absorbed)) return layer;
  Numbers weights = numbers_of(layer->inputs[1]), biases = numbers_of(layer->inputs[2]);
  for (size_t i = 0; i < weights.size(); ++i) {
    const ValueRange& x = inputs[is_depthwise ? i % outs / (outs / ins) : i / outs % ins];
    if (is_absorbed(x)) biases[i % outs] += std::exchange(weights[i], 0) * (x.low - zero);
  }
  return with_inputs(
      layer, {layer->inputs[0], constant_of(weights, layer->in(1)), constant_of(biases, layer->in(2))});
}

Bounds layer_bounds(const Value& layer, const Bounds& inputs) {
  Bounds bounds;
  if (layer->type.element == Element::i8) {
    std::vector<ops::Int8Bounds> int8_bounds;
    for (const auto& [low, high] : inputs)
      int8_bounds.push_back({static_cast<int>(low), static_cast<int>(high)});
    for (const auto& [low, high] : ops::output_bounds(*layer, int8_bounds))
      bounds.push_back({static_cast<float>(low), static_cast<float>(high)});
    return bounds;
  }
  for (const float bias : layer->inputs[2]->data->values<float>()) {
    const float value = layer->integer("relu") != 0 ? std::max(bias, 0.0F) : bias;
    bounds.push_back({value, value});
  }
  const auto weights = layer->inputs[1]->data->values<float>();
  for (size_t i = 0; i < weights.size(); ++i) {
    if (weights[i] != 0) bounds[i % bounds.size()] = {-INFINITY, INFINITY};
  }
  return bounds;
}

// Only a constant zero is sure to survive the rounding of a mean.
Bounds mean_bounds(const Value& mean, const Bounds& inputs) {
  Bounds bounds = any_values(mean->type);
  const auto zero = static_cast<float>(mean->type.quantization.zero_point);
  for (size_t i = 0; i < bounds.size() && mean->in(0).element == mean->type.element; ++i) {
    const auto [low, high] = inputs[i];
    if (low == high && low == static_cast<float>(mean->in(0).quantization.zero_point))
      bounds[i] = {zero, zero};
  }
  return bounds;
}

Bounds passed_on(const Value& node, Bounds bounds) {
  if (is_op(node, ops::kMean)) return mean_bounds(node, bounds);
  if (node->op->traits.keeps_bounds && node->type.channels() == std::ssize(bounds)) return bounds;
  if (!is_op(node, ops::kClamp)) return any_values(node->type);
  const auto clamped = [&](float value) { return std::clamp(value, node->real("low"), node->real("high")); };
  for (ValueRange& range : bounds) range = {clamped(range.low), clamped(range.high)};
  return bounds;
}

}  // namespace

Graph fold_constant_channels(const Graph& graph) {
  std::map<Value, Bounds> bounds;
  return rewrite(graph, [&](const Value& old, std::vector<Value> inputs) {
    Value node = with_inputs(old, std::move(inputs));
    if (node->inputs.empty()) {
      bounds[old] = any_values(node->type);
    } else if (const Bounds& x = bounds.at(old->inputs[0]); is_constant_layer(node)) {
      node = absorbing_constants(node, x);
      bounds[old] = layer_bounds(node, x);
    } else {
      bounds[old] = passed_on(node, x);
    }
    return node;
  });
}

}  // namespace motesmith
