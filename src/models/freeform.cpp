#include "models/freeform.h"

#include <fmt/core.h>

#include "models/backbone.h"

namespace motesmith {
namespace {

// This is a value, and how often its axes have been halved, rounding up.
struct Stage {
  Value value;
  int halvings = 0;

  size_t axes() const { return value->type.shape.size() - 1; }
  int shortest() const { return std::min(value->type.shape[0], value->type.shape[axes() - 1]); }
};

std::vector<Setting> settings_of_freeform(Medium /*medium*/) {
  std::vector<Setting> settings = freeform_settings();
  settings.insert(settings.end(), {dropout_setting(), sparsity_setting()});
  return settings;
}

ops::WindowAxes tiling(const Stage& x, int size, ops::Padding padding) {
  ops::WindowAxes window_axes;
  for (size_t axis = 0; axis < x.axes(); ++axis)
    window_axes.push_back(ops::window_axis(x.value->type.shape[axis], size, padding, size));
  return window_axes;
}

// An axis of one cell is halved no further, so every point is a valid network.
Stage freeform_layer(Stage x, const std::string& name, const Point& layer, bool prunable, Layers& layers) {
  if (is_on(layer, "pool") && x.shortest() > 1) {
    const Value pooled = ops::max_pool(x.value, std::vector(x.axes(), 2), tiling(x, 2, ops::Padding::same));
    x = {named(pooled, name + "_pool"), x.halvings + 1};
  }
  const bool by_channel = word_at(layer, "type") == "depthwise",
             halves = is_on(layer, "stride") && x.shortest() > 1;
  const Conv conv{.stride = halves ? 2 : 1,
                  .relu = is_on(layer, "relu"),
                  .prunable = prunable && !by_channel,
                  .by_channel = by_channel,
                  .normalization = is_on(layer, "batch_norm") ? Normalization::batch : Normalization::none};
  return {layers.conv(name, x.value, by_channel ? x.value->type.channels() : integer_at(layer, "filters"),
                      layer.contains("kernel") ? integer_at(layer, "kernel") : 1, conv),
          x.halvings + (halves ? 1 : 0)};
}

// If the shapes differ, a pointwise convolution projects one to the shape of the other.
Stage joined(const Stage& trunk, const Stage& branch, const std::string& name, Layers& layers) {
  const int halvings = std::max(trunk.halvings, branch.halvings), channels = branch.value->type.channels();
  const auto matched = [&](const Stage& side, const char* suffix) {
    if (side.halvings == halvings && side.value->type.channels() == channels) return side.value;
    return layers.conv(name + suffix, side.value, channels, 1, {.stride = 1 << (halvings - side.halvings)});
  };
  const Value left = matched(trunk, "_trunk"), right = matched(branch, "_branch");
  return {named(ops::add(left, right), name + "_add"), halvings};
}

// An average is a depthwise convolution with fixed weights, which has a gradient.
Value pooled(const Stage& x, const Point& pooling) {
  if (word_at(pooling, "type") == "none" || x.shortest() == 1) return x.value;
  const int size = std::min(integer_at(pooling, "size"), x.shortest()), channels = x.value->type.channels();
  const ops::WindowAxes window_axes = tiling(x, size, ops::Padding::valid);
  Shape shape(x.axes(), size);
  if (word_at(pooling, "type") == "max") return named(ops::max_pool(x.value, shape, window_axes), "pool");
  const int cells = floats(shape).count();
  shape.push_back(channels);
  const Tensor shares = Tensor::of(std::vector(static_cast<size_t>(cells) * channels, 1.0F / cells), shape);
  return named(ops::depthwise(x.value, ops::constant(shares), ops::zeros({channels}), window_axes), "pool");
}

Value build_freeform(const Value& x, const Point& point, Layers& layers) {
  const Freeform network(point);
  Stage input{x->type.shape.size() == 3 ? x : as_signal(x)}, output = input;
  for (size_t block = 0; block < network.blocks.size(); ++block) {
    const auto& [branches, parts] = network.blocks[block];
    const std::string name = fmt::format("block{}", block + 1);
    const bool ends_free =
        !branches && block + 1 < network.blocks.size() && !network.blocks[block + 1].branches;
    if (!branches) input = output;
    Stage stage = input;
    for (size_t layer = 0; layer < parts.size(); ++layer) {
      const bool prunable = block + layer > 0 && (layer + 1 < parts.size() || ends_free);
      stage =
          freeform_layer(stage, fmt::format("{}_layer{}", name, layer + 1), parts[layer], prunable, layers);
    }
    output = branches ? joined(output, stage, name, layers) : stage;
  }
  Value hidden = pooled(output, network.pooling);
  for (size_t layer = 0; layer < network.dense_layers.size(); ++layer) {
    hidden = layers.dense(fmt::format("hidden{}", layer + 1), hidden,
                          integer_at(network.dense_layers[layer], "units"), true, true);
  }
  return layers.outputs(hidden);
}

}  // namespace

extern const Backbone kFreeform{"freeform", settings_of_freeform, build_freeform, {}};

}  // namespace motesmith
