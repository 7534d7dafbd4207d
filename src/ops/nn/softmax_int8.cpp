#include <gemmlowp/fixedpoint/fixedpoint.h>

#include <cmath>

#include "ops/define.h"
#include "ops/nn/int8.h"

namespace motesmith::ops {
namespace {

// Tabulates the exponential of each distance below the largest input, until it is too small to matter. The
// exponent has five integer bits, as in TFLite Micro.
Tensor exponentials(double step) {
  const Multiplier by = Multiplier::of(std::min(step * 0x1p26, 0x1p31 - 1));
  const double reach = std::min(255.0, std::ldexp(31 * 0x1p26, -by.shift));
  std::vector<int32_t> exps;
  for (int distance = 0; distance <= reach; ++distance) {
    const auto exponent =
        gemmlowp::FixedPoint<int32_t, 5>::FromRaw(ms_rescale(-distance, by.mantissa, by.shift));
    exps.push_back(gemmlowp::exp_on_negative_values(exponent).raw());
  }
  // These would add nothing to the sum, and round to -128.
  while (exps.back() < 2048) exps.pop_back();
  return Tensor::of(exps);
}

TensorType softmax_int8_type(const Node& node) {
  node.require(is_int8(node) && node.in(0).quantization.scales.size() == 1 && node.real("beta") > 0,
               "needs int8 with one scale, and a positive beta");
  node.require(node.in(0).channels() < 4096, "has too many classes for a 32-bit sum");
  return {Element::i8, node.in(0).shape, {{1.0F / 256}, -128}};
}

void lower_softmax_int8(const Node& node, Lowering& to) {
  const Tensor exps = exponentials(double{node.real("beta")} * node.in(0).quantization.scale());
  const Place table = to.table("exps", exps);
  const int count = node.type.channels(), reach = exps.type.count();
  if (node.type.rows() == 1)
    return to.call_in_place(KERNEL(ms_softmax_s8)(to.in(0), count, table, reach, to.out()));
  to.loop(node.type.rows(), [&](int loop) {
    to.call(KERNEL(ms_softmax_s8)(walking(to.in(0), loop, count), count, table, reach,
                                  walking(to.out(), loop, count)));
  });
}

}  // namespace

extern const Op kSoftmaxInt8{
    .name = "softmax_int8", .inputs = 1, .type = softmax_int8_type, .lower = lower_softmax_int8};

Value softmax_int8(const Value& x, float beta) { return make({&kSoftmaxInt8, {x}, {{"beta", beta}}}); }

}  // namespace motesmith::ops
