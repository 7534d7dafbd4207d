#include <cfloat>

#include "ops/define.h"
#include "simd/vectors.h"

namespace motesmith::ops {
namespace {

TensorType clamp_type(const Node& node) {
  const float low = node.real("low"), high = node.real("high");
  node.require(low <= high && (!is_int8(node) || (low >= -128 && high <= 127)),
               "its bounds are out of range");
  return is_int8(node) ? node.in(0) : float_input(node);
}

void lower_clamp(const Node& node, Lowering& to) {
  const float low = node.real("low"), high = node.real("high");
  to.call_in_place(is_int8(node) ? KERNEL(ms_clamp_s8)(to.in(0), node.type.count(), static_cast<int>(low),
                                                       static_cast<int>(high), to.out())
                                 : KERNEL(ms_clamp_f32)(to.in(0), node.type.count(), low, high, to.out()));
}

TensorType lookup_type(const Node& node) {
  node.require(
      bytes_of(node.in(0).element) == 1 && bytes_of(node.in(1).element) == 1 && node.in(1).count() == 256,
      "needs bytes, and a table of 256");
  return node.in(1).with_shape(node.in(0).shape);
}

}  // namespace

extern const Op kClamp{
    .name = "clamp",
    .inputs = 1,
    .type = clamp_type,
    .lower = lower_clamp,
    .traits = kElementWise,
};

extern const Op kLookup{
    .name = "lookup",
    .inputs = 2,
    .type = lookup_type,
    .lower =
        [](const Node& node, Lowering& to) {
          to.call_in_place(KERNEL(ms_lookup)(to.in(0), node.type.count(), to.in(1), to.out()));
        },
    .traits = kElementWise,
};

extern const Op kLogistic{
    .name = "logistic",
    .inputs = 1,
    .type = same_floats,
    .lower = LOWER_IN_PLACE(ms_logistic),
    .forward = each_value<simd::logistic>,
    .gradient = [](const Value& y,
                   const Value& dy) { return Values{multiply(dy, subtract(y, multiply(y, y)))}; },
    .traits = kElementWise,
};

extern const Op kTanh{
    .name = "tanh",
    .inputs = 1,
    .type = same_floats,
    .lower = LOWER_IN_PLACE(ms_tanh),
    .forward = each_value<simd::tanh>,
    .gradient = [](const Value& y,
                   const Value& dy) { return Values{subtract(dy, multiply(dy, multiply(y, y)))}; },
    .traits = kElementWise,
};

extern const Op kInverseRoot{
    .name = "inverse_root",
    .inputs = 1,
    .type = same_floats,
    .lower = LOWER_IN_PLACE(ms_inverse_root),
    .forward = each_value<ms_inverse_root>,
    .gradient =
        [](const Value& y, const Value& dy) {
          return Values{multiply(scaled(dy, -0.5F), multiply(y, multiply(y, y)))};
        },
};

Value inverse_root(const Value& x) { return make({&kInverseRoot, {x}}); }

Value clamp(const Value& x, float low, float high) {
  return make({&kClamp, {x}, {{"low", std::max(low, -FLT_MAX)}, {"high", std::min(high, FLT_MAX)}}});
}

Value lookup(const Value& x, Tensor table) { return make({&kLookup, {x, constant(std::move(table))}}); }
Value logistic(const Value& x) { return make({&kLogistic, {x}}); }
Value tanh(const Value& x) { return make({&kTanh, {x}}); }

}  // namespace motesmith::ops
