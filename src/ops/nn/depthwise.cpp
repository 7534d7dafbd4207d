#include "ops/nn/training_layout.h"
#include "ops/nn/weighted_layer.h"
#include "simd/stencils.h"

namespace motesmith::ops {
namespace {

TensorType depthwise_type(const Node& node) {
  node.require(node.in(1).channels() % node.in(0).channels() == 0,
               "its outputs are no multiple of its inputs");
  return filtered_type(node, node.in(0).shape.size());
}

Tensor by_filter_and_column(const Filters& filters, const ms_conv_t& conv) {
  std::vector<int8_t> weights;
  for (int filter = 0; filter < filters.outs; ++filter) {
    for (int tap = 0; tap < filters.depth; ++tap) {
      const int column = tap / conv.rows.taps, row = tap % conv.rows.taps;
      weights.push_back(static_cast<int8_t>(filters.weight(filter, row * conv.columns.taps + column)));
    }
  }
  return Tensor::of(weights, {filters.outs, conv.columns.taps, conv.rows.taps});
}

int extent(const ms_axis_t& axis, int outputs) {
  return (outputs - 1) * axis.stride + (axis.taps - 1) * axis.dilation + 1;
}

// Channels are written one by one, so a result may lie only where each falls on its own channel of the input.
void call_by_channel(Lowering& to, Call call, const Node& node, int pixels) {
  const ms_conv_t conv = geometry_of(node);
  const int bytes = bytes_of(node.type.element);
  if (conv.outs != conv.ins) return to.call(std::move(call));
  to.call_overlapping(std::move(call), lead_of(conv, pixels) * bytes, conv.ins * bytes);
}

void lower_by_plane(const Node& node, Lowering& to, const Filters& filters, const Place& shape,
                    const Place& weights) {
  const ms_conv_t conv = geometry_of(node);
  const auto has_three_taps = [](const ms_axis_t& axis) { return axis.taps == 3 && axis.dilation == 1; };
  const bool is_3x3 = has_three_taps(conv.rows) && has_three_taps(conv.columns) && conv.rows.stride <= 2;
  const int strip = is_3x3 ? even_strip(conv.rows.out, ((MS_PLANE_ROWS - 2) / conv.rows.stride) & ~1, 2)
                           : even_strip(conv.rows.out, round_up_to_4(strip_of(node)), 4);
  const int plane_rows = is_3x3 ? MS_PLANE_ROWS : extent(conv.rows, strip);
  const Place layer = filters.layer_record(to, filters.depth, strip), requants = filters.requant_table(to);
  const Place plane = to.scratch({Element::i16, {extent(conv.columns, conv.columns.out), plane_rows}});
  call_by_channel(to,
                  KERNEL(ms_depthwise_by_plane_s8)(shape, layer, plane_rows, is_3x3, to.in(0), weights,
                                                   requants, plane, to.out()),
                  node, strip * conv.columns.out);
}

void lower_signal(const Node& node, Lowering& to, const Filters& filters) {
  std::vector<int8_t> packed;
  for (int first = 0; first < filters.outs; first += 4) {
    for (int tap = 0; tap < filters.depth; ++tap) {
      for (int filter = first; filter < first + 4; ++filter)
        packed.push_back(static_cast<int8_t>(filters.weight(filter, tap)));
    }
  }
  const Place shape = geometry_record(to, geometry_of(node)),
              weights = to.table("weights", Tensor::of(packed)), requants = filters.requant_table(to);
  call_by_channel(to, KERNEL(ms_depthwise_signal_s8)(shape, to.in(0), weights, requants, to.out()), node, 1);
  lower_relu_int8(node, to);
}

void lower_depthwise_int8(const Node& node, Lowering& to) {
  const ms_conv_t conv = geometry_of(node);
  Filters filters(node);
  if (filters.requantizes_quickly && is_plain_depthwise_signal(node)) return lower_signal(node, to, filters);
  const Place shape = geometry_record(to, conv),
              weights = to.table("weights", by_filter_and_column(filters, conv));
  if (filters.requantizes_quickly && strip_of(node) > 0 && conv.rows.out > 1) {
    lower_by_plane(node, to, filters, shape, weights);
  } else {
    // This kernel skips the padding, and so subtracts the zero point itself.
    for (int i = 0; i < std::ssize(filters.weights); ++i)
      filters.biases[i % conv.outs] =
          ms_wrapping_add(filters.biases[i % conv.outs], filters.in_zero * filters.weights[i]);
    const Place layer = filters.layer_record(to, filters.depth, 1), biases = filters.bias_table(to),
                scales = filters.scale_table(to);
    call_by_channel(to, KERNEL(ms_depthwise_s8)(shape, layer, to.in(0), weights, biases, scales, to.out()),
                    node, 1);
  }
  lower_relu_int8(node, to);
}

void lower_depthwise(const Node& node, Lowering& to) {
  if (is_int8(node)) return lower_depthwise_int8(node, to);
  const Place shape = geometry_record(to, geometry_of(node));
  call_by_channel(
      to, KERNEL(ms_depthwise_f32)(shape, to.in(0), to.in(1), to.in(2), node.integer("relu"), to.out()), node,
      1);
}

Forward depthwise_forward(const Node& node) {
  const ms_conv_t conv = with_long_runs(geometry_of(node));
  if (conv.ins != conv.outs) return {};
  const ForwardLayout reading = forward_layout(conv, conv.outs);
  const auto run = [conv, image = reading.padded_image, layout = along_longer_axis(reading.layout),
                    stencil = stencil_3x3_of(conv), relu = node.integer("relu") != 0](const Batch& batch) {
    for (int i = 0; i < batch.examples; ++i) {
      const float* x = batch.in[0] + i * input_floats(conv);
      float* y = batch.out + i * output_floats(conv);
      stencil ? simd::filter_3x3(*stencil, x, batch.in[1], batch.in[2], relu, y)
              : simd::filter(layout, image.holding(x), batch.in[1], batch.in[2], relu, y);
    }
  };
  return {.run = run, .shared_inputs = 0b110};
}

}  // namespace

bool is_plain_depthwise_signal(const Node& node) {
  const int channels = node.type.channels();
  return node.type.shape.size() == 2 && !is_padded(node) && channels == node.in(0).channels() &&
         channels % 4 == 0;
}

extern const Op kDepthwise{
    .name = "depthwise",
    .inputs = 3,
    .type = depthwise_type,
    .lower = lower_depthwise,
    .forward = depthwise_forward,
    .gradient = layer_gradient,
    .to_int8 = layer_to_int8,
    .work = multiplications,
    .traits = {.keeps_channels = true,
               .has_weights = true,
               .reach = Reach::window,
               .cost = CostClass::depthwise},
};

Value depthwise(const Value& x, const Value& weights, const Value& bias, const WindowAxes& window_axes,
                bool relu, Quantization quantization) {
  return make_layer(kDepthwise, {x, weights, bias}, {{"sweeps", attribute_of(window_axes)}}, relu,
                    std::move(quantization));
}

}  // namespace motesmith::ops
