#include "ops/nn/conv.h"

namespace motesmith::ops {
namespace {

TensorType conv_type(const Node& node) {
  const Shape& weights = node.in(1).shape;
  const size_t axes = node.in(0).shape.size();
  node.require(
      weights.size() >= 2 && weights.end()[-2] == node.in(0).channels() && (has_window(node) || axes <= 2),
      "the weights are for another input");
  return filtered_type(node, has_window(node) ? axes + 1 : 2);
}

void lower_conv(const Node& node, Lowering& to) {
  if (is_int8(node)) return lower_conv_int8(node, to);
  const ms_conv_t conv = geometry_of(node);
  const Place shape = geometry_record(to, conv);
  to.call_overlapping(
      KERNEL(ms_conv_f32)(shape, to.in(0), to.in(1), to.in(2), node.integer("relu"), to.out()),
      4 * lead_of(conv, 0), 1);
}

Forward conv_forward(const Node& node) {
  const ms_conv_t conv = with_long_runs(geometry_of(node));
  const ForwardLayout reading = forward_layout(conv, conv.ins * conv.outs);
  Gemm::Description product = product_of(reading.padded_image, reading.layout, conv.ins, output_floats(conv));
  product.relu = node.integer("relu") != 0;
  const auto run = [gemm = Gemm(product)](const Batch& batch) {
    gemm.run(batch.in[0], batch.in[1], batch.in[2], batch.out, batch.examples, batch.allows_bfloat16);
  };
  return {.run = run, .shared_inputs = 0b110};
}

constexpr Op layer(std::string_view name, Reach reach) {
  return {.name = name,
          .inputs = 3,
          .type = conv_type,
          .lower = lower_conv,
          .forward = conv_forward,
          .gradient = layer_gradient,
          .to_int8 = layer_to_int8,
          .work = multiplications,
          .traits = {.has_weights = true, .reach = reach, .cost = CostClass::matrix}};
}

}  // namespace

extern const Op kConv = layer("conv", Reach::window);
extern const Op kDense = layer("dense", Reach::same_row);

Value conv(const Value& x, const Value& weights, const Value& bias, const WindowAxes& window_axes, bool relu,
           Quantization quantization) {
  return make_layer(kConv, {x, weights, bias}, {{"sweeps", attribute_of(window_axes)}}, relu,
                    std::move(quantization));
}

Value dense(const Value& x, const Value& weights, const Value& bias, bool relu, Quantization quantization) {
  return make_layer(kDense, {x, weights, bias}, {}, relu, std::move(quantization));
}

}  // namespace motesmith::ops
