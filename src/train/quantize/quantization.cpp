#include "train/quantize/quantization.h"

#include <cmath>

#include "compile/passes/layer_values.h"
#include "ops/nn/int8.h"
#include "train/quantize/calibration.h"

namespace motesmith {
namespace {

constexpr size_t kProbeRows = 256;
// Quantisation counts as harmful if it raises the loss by both this share and this amount.
constexpr double kHurtShare = 0.05, kHurtLoss = 0.005;
constexpr int kEpochsForEachTuned = 6;
constexpr float kTuningRateShare = 0.05F;

Graph with_rounding(const Graph& network, const Ranges& ranges) {
  return rewrite(network, [&](const Value& old, std::vector<Value> inputs) {
    const Value node = with_inputs(old, std::move(inputs));
    const bool rounds = ranges.contains(old) && !old->inputs.empty() && !old->op->traits.is_view;
    return rounds ? ops::rounded(node, quantization_for(ranges.at(old))) : node;
  });
}

Graph without_rounding(const Graph& network) {
  return rewrite(network, [](const Value& old, std::vector<Value> inputs) {
    return is_op(old, ops::kRounded) ? inputs[0] : with_inputs(old, std::move(inputs));
  });
}

void round_filters(std::span<float> weights, size_t filters) {
  std::vector<float> steps(filters, 1e-18F);
  for (size_t at = 0; at < weights.size(); at += filters) {
    for (size_t f = 0; f < filters; ++f) steps[f] = std::max(steps[f], std::abs(weights[at + f]) / 127);
  }
  for (size_t at = 0; at < weights.size(); at += filters) {
    for (size_t f = 0; f < filters; ++f) weights[at + f] = std::rint(weights[at + f] / steps[f]) * steps[f];
  }
}

// Weights that pruning made zero stay zero.
Projection weight_rounding(const Graph& network) {
  std::set<Value> filters;
  for (const Value& node : varying_values(network)) {
    if (is_constant_layer(node)) filters.insert(node->inputs[1]);
  }
  return [filters](const ParameterValues& parameters, double /*progress*/) {
    for (const auto& [parameter, values] : parameters) {
      const std::span<const float> first = parameter->data->values<float>();
      for (size_t i = 0; i < values.size(); ++i) values[i] = first[i] == 0 ? 0 : values[i];
      if (filters.contains(parameter)) round_filters(values, parameter->type.channels());
    }
  };
}

}  // namespace

Quantized quantized(const Graph& network, const LabelledRows& data, std::span<const int> rows,
                    const TrainingOptions& options, FineTuning tuning, const std::stop_token& cancel) {
  const Ranges ranges = calibrate(network, data, rows, options.headroom);
  if (tuning == FineTuning::never) return {to_int8(network, ranges), network};

  RowBuffer inputs;
  std::vector<Example> probe;
  for (const int row : even_sample(rows, kProbeRows))
    probe.push_back({inputs.row(data, row), data.target(row)});
  const auto loss_of = [&](const Graph& graph, const Projection& projection) {
    return Learner(graph, {.loss = options.learner.loss, .projection = projection}).loss(probe);
  };
  const Graph rounding = with_rounding(network, ranges);
  TrainingOptions gentle = options;
  gentle.learner.projection = weight_rounding(network);
  const double exact = loss_of(network, {}), plain = loss_of(rounding, gentle.learner.projection);
  const bool is_hurt = plain - exact > std::max(kHurtShare * exact, kHurtLoss);
  if (tuning == FineTuning::if_hurt && !is_hurt) return {to_int8(network, ranges), network};

  gentle.epochs = std::max(options.epochs / kEpochsForEachTuned, 1);
  gentle.learning_rate *= kTuningRateShare;
  gentle.schedule = Schedule::cosine;
  gentle.learner.allows_bfloat16 = false;  // Its own rounding must be the only one.
  const Graph tuned = train(rounding, data, rows, gentle, {.cancel = cancel}).network;
  if (tuning == FineTuning::if_hurt && loss_of(tuned, {}) >= plain)
    return {to_int8(network, ranges), network, gentle.epochs};

  // The tuned network keeps the quantisation parameters that it was tuned for.
  const Graph result = without_rounding(tuned);
  const std::vector<Value> before = calibrated_values(network), after = calibrated_values(result);
  Ranges kept;
  for (size_t i = 0; i < after.size(); ++i) kept[after[i]] = ranges.at(before.at(i));
  return {to_int8(result, kept), result, gentle.epochs};
}

}  // namespace motesmith
