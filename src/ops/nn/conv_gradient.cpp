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

Forward input_gradient_forward(const Node& node) {
  const ms_conv_t conv = with_long_runs(stored_geometry(node));
  const bool by_channel = is_by_channel(node);
  if (by_channel && conv.ins != conv.outs) return {};
  if (!by_channel && is_pointwise(conv)) {
    const auto run = [gemm = plain_gemm(pixels_of(conv), conv.outs, conv.ins)](const Batch& batch) {
      gemm.run(batch.in[0], batch.in[1], nullptr, batch.out, batch.examples);
    };
    return {.run = run, .shared_inputs = 0b10};
  }
  const BackwardLayout backward = backward_layout(conv, tap_weights(node));
  std::vector<std::pair<int, Gemm>> phases;
  for (const auto& [first, layout] : backward.phases) phases.emplace_back(first, Gemm{layout, conv.outs});
  const auto run = [=, padded_image = backward.padded_image](const Batch& batch) {
    for (int i = 0; i < batch.examples; ++i) {
      const float* dy = padded_image.holding(batch.in[0] + i * output_floats(conv), batch.scratch);
      for (const auto& [first, gemm] : phases) {
        float* out = batch.out + i * input_floats(conv) + first;
        by_channel ? simd::filter(gemm.layout, dy, batch.in[1], nullptr, false, out)
                   : gemm.run(dy, batch.in[1], nullptr, out);
      }
    }
  };
  return {.run = run, .shared_inputs = 0b10, .scratch_floats = backward.padded_image.floats()};
}

TensorType weight_gradient_type(const Node& node) {
  const ms_conv_t conv = stored_geometry(node);
  node.require(float_input(node, 0).count() == input_floats(conv) &&
                   float_input(node, 1).count() == output_floats(conv),
               "the inputs do not match its geometry");
  return floats({taps_of(conv) * tap_weights(node)});
}

// Makes the product that gives the weight gradient of one run of adjacent taps. It sums over the result's
// pixels, with a term for each line.
Gemm over_pixels(const ms_conv_t& conv, const MatrixLayout& reading) {
  Gemm gemm{{.rows = adjoining_taps(conv) * conv.ins,
             .columns = conv.outs,
             .a_row = 1,
             .c_row = conv.outs,
             .terms = {}},
            reading.rows,
            reading.a_row,
            true};
  for (int line = 0; line < reading.lines; ++line)
    gemm.layout.terms.push_back({line * reading.a_line, line * reading.c_line});
  return gemm;
}

Forward weight_gradient_forward(const Node& node) {
  ms_conv_t conv = with_long_runs(stored_geometry(node));
  const bool by_channel = is_by_channel(node), at_once = !by_channel && is_pointwise(conv);
  if (by_channel && conv.ins != conv.outs) return {};
  if (at_once) {
    conv.columns.in = conv.columns.out = pixels_of(conv);
    conv.rows.in = conv.rows.out = 1;
  }
  const ForwardLayout reading = forward_layout(conv, tap_weights(node));
  const auto run = [=, gemm = over_pixels(conv, reading.layout),
                    layout = along_longer_axis(reading.layout)](const Batch& batch) {
    if (at_once) return gemm.run(batch.in[0], batch.in[1], nullptr, batch.out, batch.examples);
    for (int i = 0; i < batch.examples; ++i) {
      const float* x = reading.padded_image.holding(batch.in[0] + i * input_floats(conv), batch.scratch);
      const float* dy = batch.in[1] + i * output_floats(conv);
      if (by_channel) simd::correlate(layout, x, dy, batch.out);
      for (int tap = 0; !by_channel && tap < taps_of(conv); tap += adjoining_taps(conv))
        gemm.run(x + layout.terms[tap].a, dy, nullptr, batch.out + layout.terms[tap].b);
    }
  };
  return {.run = run, .scratch_floats = reading.padded_image.floats(), .sums_examples = true};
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
