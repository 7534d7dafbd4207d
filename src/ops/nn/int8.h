#pragma once

#include "graph/op.h"

namespace motesmith {

// A real factor as ms_rescale takes it, rounded as TFLite Micro rounds it.
struct Multiplier {
  int32_t mantissa = 0, shift = 0;

  static Multiplier of(double factor);
  bool operator==(const Multiplier&) const = default;
};

// Levels that span the range and hold zero exactly. A layer sets `least_scale` so that its sums cannot
// overflow when they are rescaled, however narrow the range that calibration saw.
Quantization quantization_for(ValueRange range, float least_scale = 1e-12F);

// The request's node on int8 `inputs`, with a result in its range.
Value requantized(const Int8Request& request, std::vector<Value> inputs, float least_scale);

// The lowest level of the node's result.
inline int32_t lowest_output(const Node& node) {
  return node.integer("relu") != 0 ? node.type.quantization.zero_point : -128;
}

// Kernels only saturate, which is all of a ReLU whose zero is the lowest level. Any other takes one more
// call.
void lower_relu_int8(const Node& node, Lowering& to);

}  // namespace motesmith
