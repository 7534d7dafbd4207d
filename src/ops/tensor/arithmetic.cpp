#include "ops/define.h"
#include "ops/nn/int8.h"
#include "simd/vectors.h"

namespace motesmith::ops {
namespace {

constexpr OpTraits kBroadcasting{
    .element_wise = true, .broadcasts = true, .keeps_channels = true, .reach = Reach::same_row};

TensorType broadcast_type(const Node& node) {
  const Shape& a = broadcast_shape(node);
  node.require(node.in(1).element == node.in(0).element &&
                   node.in(1).quantization.scales.size() == node.in(0).quantization.scales.size(),
               "its inputs differ in type");
  return layer_type(node, a);
}

void call_over_either(const Node& node, Lowering& to, Call call) {
  to.call_in_place(std::move(call), node.in(1).count() == node.type.count() ? 2 : 1);
}

// As in TFLite Micro, both inputs are rescaled to twice the larger of their scales, with 20 more bits.
double common_scale(const Node& node) {
  return 2.0 * std::max(node.in(0).quantization.scale(), node.in(1).quantization.scale());
}
Multiplier to_sum(const Node& node) {
  return Multiplier::of(common_scale(node) / (0x1p20 * node.type.quantization.scale()));
}

TensorType sum_type(const Node& node) {
  TensorType type = broadcast_type(node);
  node.require(!is_int8(node) || to_sum(node).shift < 0 || to_sum(node).mantissa == 0,
               "its scale is far finer than its inputs'");
  return type;
}

Call sum_int8(const Node& node, Lowering& to, int sign) {
  // Only a factor of exactly 0.5 or 0 has no shift. The kernel needs a negative shift, so the step is doubled
  // and the shift is -1.
  const auto term = [&](const Quantization& quantization) {
    const auto [mantissa, shift] = Multiplier::of(quantization.scale() / common_scale(node));
    return std::array{quantization.zero_point, shift == 0 ? 1 << 22 : 1 << 21, mantissa, std::min(shift, -1)};
  };
  const auto a = term(node.in(0).quantization), b = term(node.in(1).quantization);
  const Multiplier out = to_sum(node);
  const Place add =
      to.record("add", "ms_add_t",
                ms_add_t{a[0], a[1], a[2], a[3], b[0], b[1], b[2], b[3], sign,
                         node.type.quantization.zero_point, out.mantissa, std::min(out.shift, -1)},
                {"a_zero", "a_step", "a_multiplier", "a_shift", "b_zero", "b_step", "b_multiplier", "b_shift",
                 "b_sign", "out_zero", "out_multiplier", "out_shift"});
  return KERNEL(ms_add_s8)(add, to.in(0), node.type.count(), to.in(1), node.in(1).count(), to.out());
}

void lower_add(const Node& node, Lowering& to) {
  call_over_either(node, to,
                   is_int8(node) ? sum_int8(node, to, 1)
                                 : KERNEL(ms_add_f32)(to.in(0), node.type.count(), to.in(1),
                                                      node.in(1).count(), node.integer("relu"), to.out()));
  if (is_int8(node)) lower_relu_int8(node, to);
}

void lower_subtract(const Node& node, Lowering& to) {
  call_over_either(node, to,
                   is_int8(node) ? sum_int8(node, to, -1)
                                 : KERNEL(ms_subtract_f32)(to.in(0), node.type.count(), to.in(1),
                                                           node.in(1).count(), to.out()));
}

void lower_multiply(const Node& node, Lowering& to) {
  const int count = node.type.count(), period = node.in(1).count();
  if (!is_int8(node))
    return call_over_either(node, to, KERNEL(ms_multiply_f32)(to.in(0), count, to.in(1), period, to.out()));
  const Quantization &a = node.in(0).quantization, &b = node.in(1).quantization,
                     &out = node.type.quantization;
  const auto [mantissa, shift] = Multiplier::of(double{a.scale()} * b.scale() / out.scale());
  const Place multiply = to.record("multiply", "ms_multiply_t",
                                   ms_multiply_t{a.zero_point, b.zero_point, out.zero_point, mantissa, shift},
                                   {"a_zero", "b_zero", "out_zero", "multiplier", "shift"});
  call_over_either(node, to, KERNEL(ms_multiply_s8)(multiply, to.in(0), count, to.in(1), period, to.out()));
}

// A shorter second input is first repeated to the length of the first, since a call for each repeat is slow.
template <class Combine>
Forward broadcasting_forward(const Node& node, Combine combine) {
  const int count = node.type.count(), period = node.in(1).count();
  const auto run = [=](const Batch& batch) {
    if (count == period) return combine(batch.in[0], batch.in[1], batch.examples * count, batch.out);
    for (int i = 0; i < batch.examples; ++i) {
      std::copy_n(batch.in[1] + i * period, period, batch.scratch);
      for (int done = period; done < count; done *= 2)
        std::copy_n(batch.scratch, std::min(done, count - done), batch.scratch + done);
      combine(batch.in[0] + i * count, batch.scratch, count, batch.out + i * count);
    }
  };
  return {.run = run, .scratch_floats = count == period ? 0 : count};
}

Forward add_forward(const Node& node) {
  return broadcasting_forward(
      node, [relu = node.integer("relu") != 0](const float* a, const float* b, int count, float* out) {
        simd::add(a, b, count, relu, out);
      });
}

Values add_gradient(const Value& y, const Value& dy) {
  const Value sum = y->integer("relu") != 0 ? relu_gradient(dy, y) : dy;
  return {sum, gathered(sum, y->in(1))};
}

Value add_to_int8(const Int8Request& request) {
  const Values& in = request.inputs;
  if (in[0]->type.element != in[1]->type.element || in[0]->type.shape != in[1]->type.shape) return nullptr;
  return requantized(request, in,
                     std::max(in[0]->type.quantization.scale(), in[1]->type.quantization.scale()) / 256);
}

}  // namespace

extern const Op kAdd{
    .name = "add",
    .inputs = 2,
    .type = sum_type,
    .lower = lower_add,
    .forward = add_forward,
    .gradient = add_gradient,
    .to_int8 = add_to_int8,
    .traits = kBroadcasting,
};

extern const Op kSubtract{
    .name = "subtract",
    .inputs = 2,
    .type = sum_type,
    .lower = lower_subtract,
    .forward = [](const Node& node) { return broadcasting_forward(node, simd::subtract); },
    .gradient =
        [](const Value& y, const Value& dy) {
          return Values{dy, scaled(gathered(dy, y->in(1)), -1)};
        },
    .traits = kBroadcasting,
};

extern const Op kMultiply{
    .name = "multiply",
    .inputs = 2,
    .type = broadcast_type,
    .lower = lower_multiply,
    .forward = [](const Node& node) { return broadcasting_forward(node, simd::multiply); },
    .gradient =
        [](const Value& y, const Value& dy) {
          return Values{multiply(dy, y->inputs[1]), gathered(multiply(dy, y->inputs[0]), y->in(1))};
        },
    .traits = kBroadcasting,
};

extern const Op kReluGradient{
    .name = "relu_gradient",
    .inputs = 2,
    .type = two_alike,
    .lower =
        [](const Node& node, Lowering& to) {
          to.call_in_place(KERNEL(ms_relu_gradient)(to.in(0), to.in(1), node.type.count(), to.out()));
        },
    .forward =
        [](const Node& node) {
          return Forward{[count = node.type.count()](const Batch& batch) {
            simd::relu_gradient(batch.in[0], batch.in[1], batch.examples * count, batch.out);
          }};
        },
};

Value add(const Value& a, const Value& b, bool relu, Quantization quantization) {
  return make({&kAdd, {a, b}, {{"relu", static_cast<int>(relu)}}, {.quantization = std::move(quantization)}});
}

Value subtract(const Value& a, const Value& b, Quantization quantization) {
  return make({&kSubtract, {a, b}, {}, {.quantization = std::move(quantization)}});
}

Value multiply(const Value& a, const Value& b, Quantization quantization) {
  // The seed of every loss's gradient is a constant 1.
  const bool is_one =
      b->op->role == Role::constant && b->type == floats({1}) && b->data->values<float>()[0] == 1;
  return is_one ? a : make({&kMultiply, {a, b}, {}, {.quantization = std::move(quantization)}});
}

Value scaled(const Value& x, float factor) { return multiply(x, constant(Tensor::of<float>({factor}))); }

Value relu_gradient(const Value& dy, const Value& y) { return make({&kReluGradient, {dy, y}}); }

}  // namespace motesmith::ops
