#pragma once

#include "ops/nn/int8.h"
#include "ops/nn/sliding_window.h"

// Convolutions, depthwise convolutions and dense layers share these helpers. Each takes an input, weights
// whose last axis is the filter, and a bias.
namespace motesmith::ops {

// Checks the three inputs; the weights have `axes` axes.
TensorType filtered_type(const Node& node, size_t axes);
Value make_layer(const Op& op, Values inputs, Attributes attributes, bool relu, Quantization quantization);
inline int64_t multiplications(const Node& node) { return int64_t{node.type.rows()} * node.in(1).count(); }
Value layer_to_int8(const Int8Request& request);

// A strip is how many output pixels (rows, for a depthwise layer) an int8 kernel computes at once. A longer
// strip is faster and needs more scratch memory, and 0 chooses a slow kernel that needs almost none.
inline int strip_of(const Node& layer) { return layer.integer("strip"); }
// A layer with this attribute takes no strip, since the slow kernel also has much less code.
inline constexpr const char* kSmallCode = "small_code";
inline Value with_strip(const Value& layer, int strip) { return with_attribute(layer, "strip", strip); }

struct Int8Bounds {
  int low = -128, high = 127;
};

// Computes bounds on each output channel of an int8 layer, from those on each of its input channels.
std::vector<Int8Bounds> output_bounds(const Node& node, const std::vector<Int8Bounds>& inputs);

// This holds an int8 layer's constants, as its kernels take them.
struct Filters {
  explicit Filters(const Node& node);
  int weight(int filter, int input) const { return weights[input * outs + filter]; }

  // `kernel_depth` and `strip` are the fields of ms_layer_t.
  Place layer_record(Lowering& to, int kernel_depth, int strip) const;
  Place bias_table(Lowering& to) const;
  Place scale_table(Lowering& to) const;
  Place requant_table(Lowering& to) const;
  bool shares_scale() const { return std::ranges::count(scales, scales[0]) == outs; }

  int depth, outs, in_zero, out_zero;
  std::vector<int8_t> weights;
  std::vector<int32_t> biases;
  std::vector<Multiplier> scales;
  bool requantizes_quickly = true;  // True if every filter can use ms_requantize.
};

inline int round_up_to_4(int count) { return (count + 3) & ~3; }

// Chooses a strip of at most about `most` that divides `count` evenly, and is a multiple of `unit`.
inline int even_strip(int count, int most, int unit) {
  const int strips = (count + most - 1) / most;
  return ((count + strips - 1) / strips + unit - 1) / unit * unit;
}

// True if a depthwise layer can use ms_depthwise_signal_s8, which needs no scratch memory.
bool is_plain_depthwise_signal(const Node& node);

}  // namespace motesmith::ops
