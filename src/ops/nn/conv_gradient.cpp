// This file has the gradients of convolutions, depthwise ones and dense layers.
#include "ops/nn/conv.h"
#include "simd/stencils.h"

namespace motesmith::ops {
namespace {

bool is_by_channel(const Node& node) { return node.integer("by_channel") != 0; }

int tap_weights(const Node& node) {
  const ms_conv_t conv = stored_geometry(node);
  return is_by_channel(node) ? conv.outs : conv.ins * conv.outs;
}

int64_t stored_work(const Node& node) {
  const ms_conv_t conv = stored_geometry(node);
  return int64_t{pixels_of(conv)} * taps_of(conv) * tap_weights(node);
}

TensorType input_gradient_type(const Node& node) {
  const ms_conv_t conv = stored_geometry(node);
  node.require(float_input(node, 0).count() == output_floats(conv) &&
                   float_input(node, 1).count() == taps_of(conv) * tap_weights(node),
               "the inputs do not match its geometry");
  return floats({input_floats(conv)});
}

Forward depthwise_input_gradient(const ms_conv_t& conv) {
  if (const auto stencil = stencil_3x3_of(conv)) {
    const auto run = [conv, backward = stencil->backward()](const Batch& batch) {
      for (int i = 0; i < batch.examples; ++i)
        simd::filter_3x3(backward, batch.in[0] + i * output_floats(conv), batch.in[1], nullptr, false,
                         batch.out + i * input_floats(conv));
    };
    return {.run = run, .shared_inputs = 0b10};
  }
  BackwardLayout backward = backward_layout(conv, conv.outs);
  for (BackwardLayout::Phase& phase : backward.phases) phase.layout = along_longer_axis(phase.layout);
  const auto run = [=](const Batch& batch) {
    for (int i = 0; i < batch.examples; ++i) {
      const float* dy = backward.padded_image.holding(batch.in[0] + i * output_floats(conv));
      for (const auto& [first, layout] : backward.phases)
        simd::filter(layout, dy, batch.in[1], nullptr, false, batch.out + i * input_floats(conv) + first);
    }
  };
  return {.run = run, .shared_inputs = 0b10};
}

Forward input_gradient_forward(const Node& node) {
  const ms_conv_t conv = with_long_runs(stored_geometry(node));
  if (is_by_channel(node)) return conv.ins == conv.outs ? depthwise_input_gradient(conv) : Forward{};
  const BackwardLayout backward = backward_layout(conv, tap_weights(node));
  std::vector<std::pair<int, Gemm>> phases;
  phases.reserve(backward.phases.size());
  for (const auto& [first, layout] : backward.phases)
    phases.emplace_back(first, product_of(backward.padded_image, layout, conv.outs, input_floats(conv)));
  const auto run = [phases](const Batch& batch) {
    for (const auto& [first, gemm] : phases)
      gemm.run(batch.in[0], batch.in[1], nullptr, batch.out + first, batch.examples, batch.allows_bfloat16);
  };
  return {.run = run, .shared_inputs = 0b10};
}

TensorType weight_gradient_type(const Node& node) {
  const ms_conv_t conv = stored_geometry(node);
  node.require(float_input(node, 0).count() == input_floats(conv) &&
                   float_input(node, 1).count() == output_floats(conv),
               "the inputs do not match its geometry");
  return floats({taps_of(conv) * tap_weights(node)});
}

Forward depthwise_weight_gradient(const ms_conv_t& conv) {
  const ForwardLayout reading = forward_layout(conv, conv.outs);
  const auto run = [conv, image = reading.padded_image, layout = along_longer_axis(reading.layout),
                    stencil = stencil_3x3_of(conv)](const Batch& batch) {
    for (int i = 0; i < batch.examples; ++i) {
      const float *x = batch.in[0] + i * input_floats(conv), *dy = batch.in[1] + i * output_floats(conv);
      stencil ? simd::correlate_3x3(*stencil, x, dy, batch.out)
              : simd::correlate(layout, image.holding(x), dy, batch.out);
    }
  };
  return {.run = run, .sums_examples = true};
}

Forward weight_gradient_forward(const Node& node) {
  const ms_conv_t conv = with_long_runs(stored_geometry(node));
  if (is_by_channel(node)) return conv.ins == conv.outs ? depthwise_weight_gradient(conv) : Forward{};
  const ForwardLayout reading = forward_layout(conv, tap_weights(node));
  Gemm::Description product = product_of(reading.padded_image, reading.layout, conv.ins, output_floats(conv));
  std::swap(product.rows, product.steps);
  product.sums_examples = product.accumulates = true;
  const auto run = [gemm = Gemm(product)](const Batch& batch) {
    gemm.run(batch.in[0], batch.in[1], nullptr, batch.out, batch.examples, batch.allows_bfloat16);
  };
  return {.run = run, .sums_examples = true};
}

}  // namespace

extern const Op kConvInputGradient{
    .name = "conv_input_gradient",
    .inputs = 2,
    .type = input_gradient_type,
    .lower =
        [](const Node& node, Lowering& to) {
          const Place conv = geometry_record(to, stored_geometry(node));
          to.call(KERNEL(ms_conv_input_gradient)(conv, is_by_channel(node), to.in(0), to.in(1), to.out()));
        },
    .forward = input_gradient_forward,
    .work = stored_work,
};

extern const Op kConvWeightGradient{
    .name = "conv_weight_gradient",
    .inputs = 2,
    .type = weight_gradient_type,
    .lower =
        [](const Node& node, Lowering& to) {
          const Place conv = geometry_record(to, stored_geometry(node));
          to.call(KERNEL(ms_conv_weight_gradient)(conv, is_by_channel(node), to.in(0), to.in(1), to.out()));
        },
    .forward = weight_gradient_forward,
    .work = stored_work,
};

Values layer_gradient(const Value& y, const Value& dy) {
  const Value &x = y->inputs[0], &weights = y->inputs[1];
  const Value sums = y->integer("relu") != 0 ? relu_gradient(dy, y) : dy;
  const bool by_channel = y->op->traits.keeps_channels;
  const Attributes geometry{{"conv", attribute_of(geometry_of(*y))}, {"by_channel", by_channel ? 1 : 0}};
  const Value backwards = by_channel ? weights : transpose(weights);
  return {reshape(make({&kConvInputGradient, {sums, backwards}, geometry}), x->type.shape),
          reshape(make({&kConvWeightGradient, {x, sums}, geometry}), weights->type.shape), sum_rows(sums)};
}

}  // namespace motesmith::ops
