#pragma once

#include "graph/op.h"

namespace motesmith {

// This is a real factor as ms_rescale takes it, rounded as TFLite Micro rounds it.
struct Multiplier {
  int32_t mantissa = 0, shift = 0;

  static Multiplier of(double factor);
  bool operator==(const Multiplier&) const = default;
};

// Chooses quantisation parameters that span the range and represent zero exactly. A layer sets `least_scale`
// so that its sums cannot overflow when they are rescaled, however narrow the calibrated range is.
Quantization quantization_for(ValueRange range, float least_scale = 1e-12F);

// Rebuilds the request's node on int8 `inputs`, and quantises its result to the calibrated range.
Value requantized(const Int8Request& request, std::vector<Value> inputs, float least_scale);

// Returns the lowest int8 value that the node can give, which a fused ReLU raises to the zero point.
inline int32_t lowest_output(const Node& node) {
  return node.integer("relu") != 0 ? node.type.quantization.zero_point : -128;
}

// Kernels only saturate, which implements a ReLU if the zero point is -128. For any other zero point, this
// adds a call that clamps the result.
void lower_relu_int8(const Node& node, Lowering& to);

}  // namespace motesmith
