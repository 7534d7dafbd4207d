#include "train/freeze.h"

#include <cmath>

#include "base/error.h"
#include "base/random.h"
#include "compile/passes/layer_values.h"
#include "compile/passes/passes.h"
#include "graph/kernels.h"
#include "train/training_plan.h"

namespace motesmith {
namespace {

constexpr int kStatisticsBatch = 32;

// Computes each `moments` node's means over all the rows, followed by its mean squares.
std::map<Value, Numbers> population_moments(const Graph& network, const LabelledRows& data,
                                            std::span<const int> rows) {
  std::vector<Value> nodes = schedule(network);
  std::erase_if(nodes, [](const Value& node) { return !is_op(node, ops::kMoments); });
  if (nodes.empty()) return {};
  std::vector<int> sample = even_sample(rows, kStatisticsRows);
  Random(0).shuffle(sample);
  Plan plan({network.inputs, nodes}, kStatisticsBatch);
  std::map<Value, Numbers> moments;
  for (size_t at = 0; at < sample.size(); at += plan.examples()) {
    const auto examples = static_cast<int>(std::min<size_t>(plan.examples(), sample.size() - at));
    for (int i = 0; i < examples; ++i) data.copy_row(sample[at + i], 0, plan.input(0) + i * data.width);
    plan.run(examples);
    const double share = examples / static_cast<double>(sample.size());
    for (size_t n = 0; n < nodes.size(); ++n) {
      const int channels = nodes[n]->type.channels();
      Numbers& sums = moments.try_emplace(nodes[n], 2 * channels).first->second;
      for (int c = 0; c < channels; ++c) {
        const double mean = plan.output(n)[c];
        sums[c] += share * mean;
        sums[channels + c] += share * (plan.output(n)[channels + c] + mean * mean);
      }
    }
  }
  return moments;
}

Value with_normalization(const Value& layer, const Node& norm, const Numbers& moments) {
  ensure(is_constant_layer(layer) && layer->integer("relu") == 0,
         "batch normalisation follows a linear layer");
  const Numbers gains = numbers_of(norm.inputs[2]), offsets = numbers_of(norm.inputs[3]);
  Numbers weights = numbers_of(layer->inputs[1]), biases = numbers_of(layer->inputs[2]);
  for (size_t c = 0, channels = gains.size(); c < channels; ++c) {
    const double mean = moments[c], variance = std::max(moments[channels + c] - mean * mean, 0.0);
    const double scale = gains[c] / std::sqrt(variance + MS_LEAST_VARIANCE);
    if (!std::isfinite(scale * mean)) throw Diverged();
    biases[c] = (biases[c] - mean) * scale + offsets[c];
    for (size_t at = c; at < weights.size(); at += channels) weights[at] *= scale;
  }
  const auto learned = [&](const char* role, const Numbers& numbers, const TensorType& type) {
    return ops::parameter(layer->name + role, *constant_of(numbers, type)->data);
  };
  const Value folded = with_inputs(layer, {layer->inputs[0], learned("_weights", weights, layer->in(1)),
                                           learned("_bias", biases, layer->in(2))});
  return with_attribute(folded, "relu", norm.integer("relu"));
}

}  // namespace

Graph frozen(const Graph& network, const LabelledRows& data, std::span<const int> rows) {
  const std::map<Value, Numbers> moments = population_moments(network, data, rows);
  return fold_constants(rewrite(network, [&](const Value& old, std::vector<Value> inputs) {
    if (is_op(old, ops::kDropout)) return inputs[0];
    if (is_op(old, ops::kBatchNorm)) return with_normalization(inputs[0], *old, moments.at(old->inputs[1]));
    const Value node = with_inputs(old, std::move(inputs));
    return is_op(node, ops::kFastCell) ? ops::without_trace(node) : node;
  }));
}

}  // namespace motesmith
