#include "ops/nn/training_layout.h"
#include "simd/stencils.h"

namespace motesmith::ops {
namespace {

constexpr OpTraits kPooling{.keeps_channels = true, .keeps_bounds = true, .reach = Reach::window};

// The trainer has fast steps only for pools with no padding and no overlap.
bool is_tiling(const ms_conv_t& pool) {
  const auto is_apart = [](const ms_axis_t& axis) { return axis.out == 1 || axis.stride >= axis.taps; };
  return !forward_layout(pool, 0).padded_image.has_padding() && is_apart(pool.rows) && is_apart(pool.columns);
}

TensorType pool_type(const Node& node) {
  const Shape shape = result_shape(node);
  const WindowAxes window_axes = window_axes_of(node);
  for (size_t axis = 0; axis < window_axes.size(); ++axis) {
    node.require(window_axes[axis].dilation == 1 &&
                     std::max(window_axes[axis].before, window_axes[axis].after) < node.list("sizes")[axis],
                 "a pool would be dilated, or empty");
  }
  return (is_int8(node) ? node.in(0) : float_input(node)).with_shape(shape);
}

template <bool averages>
void lower_pool(const Node& node, Lowering& to) {
  ms_conv_t pool = geometry_of(node);
  // A pool of the whole image is one long column, which the kernels' inner loop runs down.
  if (taps_of(pool) == node.in(0).rows() && !is_padded(node))
    pool = {{taps_of(pool), 1, taps_of(pool), 1, 1, 0}, {1, 1, 1, 1, 1, 0}, pool.ins, pool.outs};
  const Place shape = geometry_record(to, pool);
  const int bytes = bytes_of(node.type.element);
  to.call_overlapping(!is_int8(node) ? KERNEL(ms_pool_f32)(shape, averages, to.in(0), to.out())
                      : averages     ? KERNEL(ms_average_pool_s8)(shape, to.in(0), to.out())
                                     : KERNEL(ms_max_pool_s8)(shape, to.in(0), to.out()),
                      lead_of(pool, 1) * bytes, pool.ins * bytes);
}

int64_t pool_work(const Node& node) { return int64_t{node.type.count()} * taps_of(geometry_of(node)); }

Forward pool_forward(const Node& node) {
  const ms_conv_t pool = geometry_of(node);
  if (!is_tiling(pool)) return {};
  return {[pool, layout = forward_layout(pool, 0).layout](const Batch& batch) {
    for (int i = 0; i < batch.examples; ++i)
      simd::largest(layout, batch.in[0] + i * input_floats(pool), batch.out + i * output_floats(pool));
  }};
}

Forward gradient_forward(const Node& node) {
  const ms_conv_t pool = stored_geometry(node);
  if (!is_tiling(pool)) return {};
  return {[pool, layout = forward_layout(pool, 0).layout](const Batch& batch) {
    const int count = input_floats(pool), pooled = output_floats(pool);
    if (pooled * taps_of(pool) < count) std::fill_n(batch.out, batch.examples * count, 0.0F);
    for (int i = 0; i < batch.examples; ++i)
      simd::route(layout, batch.in[0] + i * count, batch.in[1] + i * pooled, batch.out + i * count);
  }};
}

}  // namespace

extern const Op kMaxPoolGradient{
    .name = "max_pool_gradient",
    .inputs = 2,
    .type =
        [](const Node& node) {
          const ms_conv_t pool = stored_geometry(node);
          node.require(
              node.in(0).count() == input_floats(pool) && float_input(node, 1).count() == output_floats(pool),
              "the inputs do not match its geometry");
          return float_input(node);
        },
    .lower =
        [](const Node& node, Lowering& to) {
          const Place pool = geometry_record(to, stored_geometry(node));
          to.call(KERNEL(ms_max_pool_gradient)(pool, to.in(0), to.in(1), to.out()));
        },
    .forward = gradient_forward,
};

extern const Op kMaxPool{
    .name = "max_pool",
    .inputs = 1,
    .type = pool_type,
    .lower = lower_pool<false>,
    .forward = pool_forward,
    .gradient =
        [](const Value& y, const Value& dy) {
          return Values{
              make({&kMaxPoolGradient, {y->inputs[0], dy}, {{"conv", attribute_of(geometry_of(*y))}}})};
        },
    .to_int8 = same_in_int8,
    .work = pool_work,
    .traits = kPooling,
};

extern const Op kAveragePool{
    .name = "average_pool",
    .inputs = 1,
    .type = pool_type,
    .lower = lower_pool<true>,
    .to_int8 = same_in_int8,
    .work = pool_work,
    .traits = kPooling,
};

Value max_pool(const Value& x, std::vector<int> sizes, const WindowAxes& window_axes) {
  return make({&kMaxPool, {x}, {{"sizes", std::move(sizes)}, {"sweeps", attribute_of(window_axes)}}});
}

Value average_pool(const Value& x, std::vector<int> sizes, const WindowAxes& window_axes) {
  return make({&kAveragePool, {x}, {{"sizes", std::move(sizes)}, {"sweeps", attribute_of(window_axes)}}});
}

}  // namespace motesmith::ops
