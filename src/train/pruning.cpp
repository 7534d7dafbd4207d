#include "train/pruning.h"

#include <algorithm>
#include <cmath>

#include "ops/ops.h"

namespace motesmith {
namespace {

// Pruning ramps up between these shares of the training. The rest lets the network recover.
constexpr double kRampStart = 0.1, kRampEnd = 0.6;
// A layer's loss of channels is capped, because one global threshold could remove a whole layer.
constexpr double kMostOverShare = 1.5, kMostLost = 0.9;

void drop_smallest(std::span<float> weights, double share) {
  const auto dropped = static_cast<ptrdiff_t>(share * static_cast<double>(weights.size()));
  std::vector<float> sizes(weights.size());
  std::ranges::transform(weights, sizes.begin(), [](float weight) { return std::abs(weight); });
  std::ranges::nth_element(sizes, sizes.begin() + dropped);
  for (float& weight : weights) weight = std::abs(weight) < sizes[dropped] ? 0 : weight;
}

void drop_channels(const Pruning& pruning, const ParameterValues& values, double share) {
  std::vector<std::tuple<float, size_t, int>> channels;
  std::vector<int> allowed;
  for (size_t layer = 0; layer < pruning.layers.size(); ++layer) {
    const int count = pruning.layers[layer][0]->type.channels();
    const std::span<const float> weights = values.at(pruning.layers[layer][0]);
    std::vector<float> squares(count);
    for (size_t at = 0; at < weights.size(); at += count) {
      for (int channel = 0; channel < count; ++channel)
        squares[channel] += weights[at + channel] * weights[at + channel];
    }
    for (int channel = 0; channel < count; ++channel) channels.emplace_back(squares[channel], layer, channel);
    allowed.push_back(static_cast<int>(count * std::min(kMostOverShare * pruning.channel_share, kMostLost)));
  }
  std::ranges::sort(channels);
  auto left = static_cast<int>(share * static_cast<double>(channels.size()));
  for (const auto& [square, layer, channel] : channels) {
    if (left == 0 || allowed[layer]-- <= 0) continue;
    --left;
    for (const Value& parameter : pruning.layers[layer]) {
      const std::span<float> weights = values.at(parameter);
      for (size_t at = channel; at < weights.size(); at += parameter->type.channels()) weights[at] = 0;
    }
  }
}

bool prunes_channels(const Pruning& pruning) { return pruning.channel_share > 0 && !pruning.layers.empty(); }

}  // namespace

Projection projection_of(const Pruning& pruning) {
  if (pruning.weight_share == 0 && !prunes_channels(pruning)) return {};
  return [pruning](const ParameterValues& values, double progress) {
    const double ramp =
        1 - std::pow(std::clamp((kRampEnd - progress) / (kRampEnd - kRampStart), 0.0, 1.0), 3);
    for (const Value& matrix : pruning.sparse) drop_smallest(values.at(matrix), ramp * pruning.weight_share);
    if (prunes_channels(pruning)) drop_channels(pruning, values, ramp * pruning.channel_share);
  };
}

Graph pruned_to_minimum(const Graph& network, const Pruning& pruning) {
  std::map<Value, Tensor> tensors;
  ParameterValues values;
  for (const Value& node : schedule(network)) {
    if (node->op->role != Role::parameter) continue;
    Tensor& tensor = tensors[node] = *node->data;
    values[node] = std::span(reinterpret_cast<float*>(tensor.bytes.data()), node->type.count());
  }
  for (const Value& matrix : pruning.sparse) drop_smallest(values.at(matrix), pruning.weight_share);
  drop_channels(pruning, values, 1);
  std::map<Value, Value> pruned;
  for (const auto& [node, tensor] : tensors) pruned[node] = ops::parameter(node->name, tensor);
  return substitute(network, pruned);
}

}  // namespace motesmith
