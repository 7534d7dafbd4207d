#include "ops/nn/int8.h"

#include <algorithm>
#include <cmath>

#include "graph/kernels.h"
#include "graph/lowering.h"

namespace motesmith {

Multiplier Multiplier::of(double factor) {
  int shift = 0;
  int64_t mantissa = std::llround(std::frexp(factor, &shift) * 0x1p31);
  if (mantissa == int64_t{1} << 31) {
    mantissa /= 2;
    ++shift;
  }
  if (shift > 31) return {INT32_MAX, 31};
  return shift < -31 ? Multiplier{} : Multiplier{static_cast<int32_t>(mantissa), shift};
}

Quantization quantization_for(ValueRange range, float least_scale) {
  const float low = std::min(range.low, 0.0F), high = std::max(range.high, 0.0F);
  const float scale = std::max((high - low) / 255, least_scale);
  return {{scale}, static_cast<int>(std::lround(-low / scale)) - 128};
}

Value requantized(const Int8Request& request, std::vector<Value> inputs, float least_scale) {
  Node node = request.node;
  node.inputs = std::move(inputs);
  node.type.quantization = quantization_for(request.range, least_scale);
  return make(std::move(node));
}

void lower_relu_int8(const Node& node, Lowering& to) {
  if (lowest_output(node) > -128)
    to.call(KERNEL(ms_clamp_s8)(to.out(), node.type.count(), lowest_output(node), 127, to.out()));
}

}  // namespace motesmith
