#include "ops/nn/weighted_layer.h"

#include <cmath>

namespace motesmith::ops {
namespace {

constexpr int kUsualStrip = 16;

// TFLite Micro multiplies the input's scale by the weights' in single precision if a dense layer has only one
// weight scale.
void note_shared_scale(Node& node, const Quantization& weights) {
  if (!has_window(node) && weights.scales.size() == 1) node.attributes["narrow_product"] = 1;
}

Multiplier multiplier_of(const Node& node, int filter) {
  const std::vector<float>& scales = node.in(1).quantization.scales;
  const float in = node.in(0).quantization.scale(), weight = scales[scales.size() == 1 ? 0 : filter];
  const double product = node.attributes.contains("narrow_product") ? in * weight : double{in} * weight;
  return Multiplier::of(product / node.type.quantization.scale());
}

struct Requantization {
  int64_t bias;
  Multiplier scale;

  // True if the fast requantisation is exact for every sum of products within +-swing.
  bool is_quick(int64_t swing) const {
    return scale.shift >= -22 && scale.shift <= -1 && std::abs(bias) + swing < 1 << 30;
  }
  int steps(int64_t sum) const {
    return ms_rescale(static_cast<int32_t>(sum + bias), scale.mantissa, scale.shift);
  }
  int64_t least_sum_for(int wanted, int64_t low, int64_t high) const {
    while (low < high) {
      const int64_t middle = low + (high - low) / 2;
      steps(middle) >= wanted ? high = middle : low = middle + 1;
    }
    return low;
  }
};

// A very fine scale may leave a filter only two possible outputs. A coarser scale that switches between them
// at the same sum gives the same results, and suits the fast kernels.
std::optional<Requantization> coarser_equal(const Requantization& fine, int64_t swing) {
  if (fine.scale.shift >= 0 || std::abs(fine.bias) + swing > INT32_MAX) return std::nullopt;
  const int low = fine.steps(-swing), high = fine.steps(swing);
  Requantization coarse{0, Multiplier::of(0x1p-22)};
  coarse.bias = coarse.least_sum_for(high, -(1 << 30), 1 << 30) - fine.least_sum_for(high, -swing, swing);
  const bool is_equal =
      high - low <= 1 && coarse.is_quick(swing) && coarse.steps(-swing) == low && coarse.steps(swing) == high;
  return is_equal ? std::optional(coarse) : std::nullopt;
}

// Chooses a scale that maps the largest weight to 127, unless the sum could then overflow 31 bits, as it
// would for tiny weights beside a large bias.
float weight_scale(std::span<const float> weights, int out, int outs, double bias_in_steps) {
  double largest = 0, total = 0;
  for (size_t i = out; i < weights.size(); i += outs) {
    largest = std::max<double>(largest, std::abs(weights[i]));
    total += std::abs(weights[i]);
  }
  return static_cast<float>(
      std::max({largest / 127, (255 * total + std::abs(bias_in_steps)) / 0x1p30, 1e-18}));
}

}  // namespace

TensorType filtered_type(const Node& node, size_t axes) {
  const TensorType& weights = node.in(1);
  node.require(weights.shape.size() == axes && node.in(2).shape == Shape{weights.channels()},
               "the input, the weights and the bias do not match in shape");
  if (is_int8(node)) {
    const auto scales = std::ssize(weights.quantization.scales);
    node.require(node.inputs[1]->data && weights.element == Element::i8 &&
                     (scales == 1 || scales == weights.channels()) && node.inputs[2]->data &&
                     node.in(2).element == Element::i32,
                 "an int8 layer needs constant int8 weights with their scales, and a constant int32 bias");
    node.require<TooLarge>(weights.rows() <= 1 << 16, "a filter has too many weights for a 32-bit sum");
  } else {
    float_input(node, 1);
    float_input(node, 2);
  }
  return layer_type(node, result_shape(node));
}

Value make_layer(const Op& op, Values inputs, Attributes attributes, bool relu, Quantization quantization) {
  Node node{&op, std::move(inputs), std::move(attributes), {.quantization = std::move(quantization)}};
  node.attributes.insert({{"relu", static_cast<int>(relu)}, {"strip", kUsualStrip}});
  note_shared_scale(node, node.in(1).quantization);
  return make(std::move(node));
}

Value layer_to_int8(const Int8Request& request) {
  const Value &x = request.inputs[0], &weights = request.inputs[1], &bias = request.inputs[2];
  if (x->data || !weights->data || !bias->data) return nullptr;
  const auto real_weights = weights->data->values<float>(), real_bias = bias->data->values<float>();
  const double in_scale = x->type.quantization.scale();
  const int outs = weights->type.channels();

  Quantization quantization;
  std::vector<int32_t> quantized_bias;
  for (int out = 0; out < outs; ++out) {
    const double steps = real_bias[out] / in_scale;
    quantization.scales.push_back(weight_scale(real_weights, out, outs, steps));
    quantized_bias.push_back(static_cast<int32_t>(std::lround(steps / quantization.scales[out])));
  }
  std::vector<int8_t> quantized_weights(real_weights.size());
  for (size_t i = 0; i < quantized_weights.size(); ++i) {
    quantized_weights[i] = static_cast<int8_t>(std::lround(real_weights[i] / quantization.scales[i % outs]));
  }
  // Every multiplier stays below 1, so no sum is shifted left.
  const auto least_scale = static_cast<float>(1.001 * in_scale * std::ranges::max(quantization.scales));
  Node node = request.node;
  note_shared_scale(node, quantization);
  return requantized({node, request.inputs, request.range},
                     {x, constant(Tensor::of(quantized_weights, weights->type.shape, quantization)),
                      constant(Tensor::of(quantized_bias))},
                     least_scale);
}

std::vector<Int8Bounds> output_bounds(const Node& node, const std::vector<Int8Bounds>& inputs) {
  const int ins = node.in(0).channels(), outs = node.type.channels(), depth = node.in(1).rows();
  const int in_zero = node.in(0).quantization.zero_point;
  const bool is_depthwise = node.op->traits.keeps_channels, padded = is_padded(node);
  const auto weights = node.inputs[1]->data->values<int8_t>();
  std::vector<Int8Bounds> outputs(outs);
  for (int filter = 0; filter < outs; ++filter) {
    int64_t low = node.inputs[2]->data->values<int32_t>()[filter], high = low;
    for (int k = 0; k < depth; ++k) {
      const Int8Bounds& x = inputs[is_depthwise ? filter / (outs / ins) : k % ins];
      const int8_t weight = weights[k * outs + filter];
      const auto [least, most] = std::minmax({weight * (x.low - in_zero), weight * (x.high - in_zero)});
      low += padded ? std::min(least, 0) : least;
      high += padded ? std::max(most, 0) : most;
    }
    const auto [mantissa, shift] = multiplier_of(node, filter);
    // A sum that wraps may give any value.
    if (std::max(-low, high) > (INT32_MAX - (shift < 0 ? 0 : 256)) >> std::max(shift, 0)) continue;
    const auto output_for = [&, mantissa = mantissa, shift = shift](int64_t sum) {
      const int steps = ms_rescale(static_cast<int32_t>(sum), mantissa, shift);
      return std::clamp(steps + node.type.quantization.zero_point, lowest_output(node), 127);
    };
    outputs[filter] = {output_for(low), output_for(high)};
  }
  return outputs;
}

Filters::Filters(const Node& node)
    : depth(node.in(1).rows()),
      outs(node.type.channels()),
      in_zero(node.in(0).quantization.zero_point),
      out_zero(node.type.quantization.zero_point),
      weights(from_bytes<int8_t>(node.inputs[1]->data->bytes)) {
  std::vector<Int8Bounds> bounds;
  for (int filter = 0; filter < outs; ++filter) {
    int64_t bias = node.inputs[2]->data->values<int32_t>()[filter], swing = 0;
    for (int k = 0; k < depth; ++k) {
      bias -= in_zero * weight(filter, k);
      swing += 128 * std::abs(weight(filter, k));
    }
    Requantization requantization{bias, multiplier_of(node, filter)};
    // Training leaves dead and nearly dead filters, with tiny scales and huge biases that they do not need.
    if (!requantization.is_quick(swing)) {
      if (bounds.empty()) bounds = output_bounds(node, std::vector<Int8Bounds>(node.in(0).channels()));
      if (bounds[filter].low == bounds[filter].high) {
        for (int k = 0; k < depth; ++k) weights[k * outs + filter] = 0;
        requantization = {4 * (bounds[filter].low - out_zero), Multiplier::of(0.25)};
      } else if (const std::optional<Requantization> coarse = coarser_equal(requantization, swing)) {
        requantization = *coarse;
      } else {
        requantizes_quickly = false;
      }
    }
    biases.push_back(static_cast<int32_t>(requantization.bias));
    scales.push_back(requantization.scale);
  }
}

Place Filters::layer_record(Lowering& to, int kernel_depth, int strip) const {
  return to.record("layer", "ms_layer_t",
                   ms_layer_t{kernel_depth, outs, in_zero, out_zero, shares_scale() ? 0 : 2, strip},
                   {"depth", "outs", "in_zero", "out_zero", "scale_step", "strip"});
}

Place Filters::bias_table(Lowering& to) const {
  std::vector<int32_t> padded = biases;
  padded.resize(round_up_to_4(outs));
  return to.table("biases", Tensor::of(padded));
}

Place Filters::scale_table(Lowering& to) const {
  const int count = shares_scale() ? 1 : outs;
  return to.table("scales", {{Element::i32, {count, 2}}, to_bytes(std::span(scales).first(count))});
}

Place Filters::requant_table(Lowering& to) const {
  std::vector<ms_requant_t> requants(round_up_to_4(outs));
  for (int filter = 0; filter < outs; ++filter) {
    const auto [mantissa, shift] = scales[filter];
    requants[filter] = {2 * biases[filter], mantissa, (2 * out_zero + 1) * (1 << (-shift - 1)), -shift};
  }
  return to.table("finishes", {{Element::i32, {round_up_to_4(outs), 4}}, to_bytes(requants)});
}

}  // namespace motesmith::ops
