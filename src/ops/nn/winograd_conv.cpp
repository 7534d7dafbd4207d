#include "ops/nn/winograd_conv.h"

#include "ops/nn/conv.h"
#include "simd/winograd.h"

namespace motesmith::ops {
namespace {

Winograd::Geometry winograd_geometry(const ms_conv_t& layer) {
  const auto axis = [](const ms_axis_t& of) {
    return Winograd::Axis{of.in, of.out, of.taps, -of.pad, of.dilation};
  };
  const ms_conv_t conv = with_long_runs(layer);
  return {axis(conv.rows), axis(conv.columns), conv.ins, conv.outs};
}

// These ops are never stored or compiled, so they have no device kernels, and no checks of their inputs.
TensorType stated_type(const Node& node) { return floats(node.list("shape")); }

Forward convolution_forward(const Node& node) {
  const auto run = [winograd = Winograd(winograd_geometry(stored_geometry(node))),
                    relu = node.integer("relu") != 0](const Batch& batch) {
    winograd.convolve(batch.in[0], batch.in[1], batch.in[2], relu, batch.examples, batch.out);
  };
  return {.run = run, .shared_inputs = 0b110};
}

Forward backward_convolution(const Node& node) {
  const auto run = [winograd =
                        Winograd(winograd_geometry(stored_geometry(node)).backward())](const Batch& batch) {
    winograd.convolve(batch.in[0], batch.in[1], nullptr, false, batch.examples, batch.out);
  };
  return {.run = run, .shared_inputs = 0b10};
}

Forward transformed_weights_gradient(const Node& node) {
  const auto run = [winograd = Winograd(winograd_geometry(stored_geometry(node)))](const Batch& batch) {
    winograd.add_weight_gradient(batch.in[0], batch.in[1], batch.examples, batch.out);
  };
  return {.run = run, .sums_examples = true};
}

constexpr Op kWinogradInputGradient{
    .name = "winograd_input_gradient", .inputs = 2, .type = stated_type, .forward = backward_convolution};
constexpr Op kWinogradWeightGradient{.name = "winograd_weight_gradient",
                                     .inputs = 2,
                                     .type = stated_type,
                                     .forward = transformed_weights_gradient};

Values winograd_gradient(const Value& y, const Value& dy) {
  const Value &x = y->inputs[0], &weights = y->inputs[1];
  const Value sums = y->integer("relu") != 0 ? relu_gradient(dy, y) : dy;
  const auto like = [&](const Value& value) {
    return Attributes{{"conv", y->list("conv")}, {"shape", value->type.shape}};
  };
  return {make({&kWinogradInputGradient, {sums, transpose(weights)}, like(x)}),
          make({&kWinogradWeightGradient, {x, sums}, like(weights)}), sum_rows(sums)};
}

constexpr Op kWinogradConv{.name = "winograd_conv",
                           .inputs = 3,
                           .type = stated_type,
                           .forward = convolution_forward,
                           .gradient = winograd_gradient};

}  // namespace

Graph with_winograd(const Graph& network) {
  const std::set<Value> varying = varying_values(network);
  return rewrite(network, [&](const Value& node, std::vector<Value> inputs) {
    if (!is_op(node, kConv) || varying.contains(node->inputs[1])) return with_inputs(node, inputs);
    const ms_conv_t conv = geometry_of(*node);
    const Winograd::Geometry geometry = winograd_geometry(conv);
    if (conv.rows.stride != 1 || conv.columns.stride != 1 || !geometry.is_worthwhile())
      return with_inputs(node, inputs);
    const int taps = taps_of(conv), tap_weights = conv.ins * conv.outs;
    const Value matrix = constant(Tensor::of<float>(geometry.weight_transform()));
    const int rows = matrix->type.count() / taps;
    const Value transformed =
        dense(reshape(matrix, {rows, taps}), reshape(inputs[1], {taps, tap_weights}), zeros({tap_weights}));
    return make(
        {&kWinogradConv,
         {inputs[0], reshape(transformed, {rows, conv.ins, conv.outs}), inputs[2]},
         {{"conv", attribute_of(conv)}, {"shape", node->type.shape}, {"relu", node->integer("relu")}}});
  });
}

}  // namespace motesmith::ops
