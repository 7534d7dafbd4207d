// These ops move values between two strided layouts.
#include <cfloat>
#include <cmath>
#include <numeric>

#include "ops/define.h"

namespace motesmith::ops {
namespace {

struct SpacedAxis {
  int count, to_bytes, from_bytes;
};

// Lists the axes of a copy, innermost first, and merges neighbours that are contiguous on both sides. The
// first axis counts contiguous bytes.
std::vector<SpacedAxis> joined_axes(const TensorType& type, const std::vector<int>& to,
                                    const std::vector<int>& from) {
  const int bytes = bytes_of(type.element);
  std::vector<SpacedAxis> axes{{bytes, 1, 1}};
  for (size_t axis = type.shape.size(); axis-- > 0;) {
    if (type.shape[axis] == 1) continue;
    const SpacedAxis next{type.shape[axis], to[axis] * bytes, from[axis] * bytes};
    SpacedAxis& inner = axes.back();
    if (next.to_bytes == inner.count * inner.to_bytes && next.from_bytes == inner.count * inner.from_bytes) {
      inner.count *= next.count;
    } else {
      axes.push_back(next);
    }
  }
  return axes;
}

void copy_axes(Lowering& to, const Place& out, const Place& in, std::span<const SpacedAxis> axes) {
  const SpacedAxis& outer = axes.back();
  if (axes.size() == 1) return to.call(KERNEL(ms_copy)(out, in, outer.count));
  if (axes.size() == 2)
    return to.call(
        KERNEL(ms_copy_spaced)(out, outer.to_bytes, in, outer.from_bytes, outer.count, axes[0].count));
  to.loop(outer.count, [&](int loop) {
    copy_axes(to, walking(out, loop, outer.to_bytes), walking(in, loop, outer.from_bytes),
              axes.first(axes.size() - 1));
  });
}

TensorType rearrange_type(const Node& node) {
  const std::vector<int>&shape = node.list("shape"), &steps = node.list("steps");
  node.require(shape.size() == steps.size(), "needs a step for each axis");
  int64_t least = node.integer("first"), most = least;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    (steps[axis] < 0 ? least : most) += (int64_t{shape[axis]} - 1) * steps[axis];
    node.require(least >= 0 && most < node.in(0).count(), "reads outside its input");
  }
  return node.in(0).with_shape(shape);
}

void lower_rearrange(const Node& node, Lowering& to) {
  const Place first = to.in(0) + node.integer("first") * bytes_of(node.type.element);
  const auto axes = joined_axes(node.type, row_major_steps(node.type.shape), node.list("steps"));
  if (axes.size() == 1) return to.alias(first);
  copy_axes(to, to.out(), first, axes);
}

// Its inputs are the rearrangement's and then its gradient, and it has the rearrangement's attributes.
void lower_rearrange_gradient(const Node& node, Lowering& to) {
  const Shape& shape = node.list("shape");
  const std::vector<int>&steps = node.list("steps"), dense = row_major_steps(shape);
  const std::function<void(size_t, const Place&, const Place&)> add = [&](size_t axis, const Place& gradients,
                                                                          const Place& sums) {
    if (dense[axis] == 1) return to.call(KERNEL(ms_add_spaced)(gradients, shape[axis], steps[axis], sums));
    to.loop(shape[axis], [&](int loop) {
      add(axis + 1, walking(gradients, loop, 4 * dense[axis]), walking(sums, loop, 4 * steps[axis]));
    });
  };
  to.call(KERNEL(ms_fill)(to.out(), 0, node.type.bytes()));
  add(0, to.in(1), to.out() + 4 * node.integer("first"));
}

TensorType pad_type(const Node& node) {
  const std::vector<int>&before = node.list("before"), &after = node.list("after");
  Shape shape = node.in(0).shape;
  node.require(before.size() == shape.size() && after.size() == shape.size(), "needs counts for each axis");
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    node.require(std::min(before[axis], after[axis]) >= 0 && std::max(before[axis], after[axis]) <= 1 << 26,
                 "a count is out of range");
    shape[axis] += before[axis] + after[axis];
  }
  node.require(node.in(0).element == Element::f32 ||
                   (bytes_of(node.in(0).element) == 1 && std::abs(node.real("value")) <= 255),
               "needs floats, or bytes and a padding value that fits a byte");
  return node.in(0).with_shape(shape);
}

void lower_pad(const Node& node, Lowering& to) {
  const float value = node.real("value");
  if (node.type.element != Element::f32 || value == 0) {
    to.call(KERNEL(ms_fill)(to.out(), static_cast<int>(value), node.type.bytes()));
  } else {
    to.call(KERNEL(ms_copy_spaced)(to.out(), 4, to.table("value", Tensor::of<float>({value})), 0,
                                   node.type.count(), 4));
  }
  const std::vector<int> steps = row_major_steps(node.type.shape);
  const int first = std::inner_product(steps.begin(), steps.end(), node.list("before").begin(), 0);
  copy_axes(to, to.out() + first * bytes_of(node.type.element), to.in(0),
            joined_axes(node.in(0), steps, row_major_steps(node.in(0).shape)));
}

}  // namespace

extern const Op kRearrangeGradient{
    .name = "rearrange_gradient",
    .inputs = 2,
    .type =
        [](const Node& node) {
          node.require(node.in(1) == rearrange_type(node), "needs the gradient of a rearrangement");
          return float_input(node);
        },
    .lower = lower_rearrange_gradient,
};
extern const Op kRearrange{
    .name = "rearrange",
    .inputs = 1,
    .type = rearrange_type,
    .lower = lower_rearrange,
    .gradient =
        [](const Value& y, const Value& dy) {
          return Values{make({&kRearrangeGradient, {y->inputs[0], dy}, y->attributes})};
        },
    .to_int8 = same_in_int8};
extern const Op kPad{.name = "pad", .inputs = 1, .type = pad_type, .lower = lower_pad};

Value rearrange(const Value& x, Shape shape, std::vector<int> steps, int first) {
  return make(
      {&kRearrange, {x}, {{"shape", std::move(shape)}, {"steps", std::move(steps)}, {"first", first}}});
}

Value pad(const Value& x, std::vector<int> before, std::vector<int> after, float value) {
  return make({&kPad,
               {x},
               {{"before", std::move(before)},
                {"after", std::move(after)},
                {"value", std::clamp(value, -FLT_MAX, FLT_MAX)}}});
}

}  // namespace motesmith::ops
