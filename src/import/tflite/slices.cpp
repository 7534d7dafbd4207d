// This file imports the operators that take a part of a tensor.
#include <algorithm>
#include <numeric>

#include "import/tflite/operators.h"

namespace motesmith::importer::tflite {
namespace {

void check_span(int first, int count, int size) {
  expect(first >= 0 && first <= size && count >= 0 && count <= size - first,
         "a slice lies outside its input");
}

Operand import_slice(const OperatorContext& step) {
  const Operand& x = step.in(0);
  const std::vector<int> begins = step.integers(1), steps = row_major_steps(x.shape);
  Shape shape = step.integers(2);
  expect(begins.size() == steps.size() && shape.size() == steps.size(), "it needs bounds for each axis");
  int first = 0;
  for (int axis = 0; axis < x.rank(); ++axis) {
    if (shape[axis] == -1 && begins[axis] >= 0) shape[axis] = x.shape[axis] - begins[axis];
    check_span(begins[axis], shape[axis], x.shape[axis]);
    first += begins[axis] * steps[axis];
  }
  return rearranged(x, shape, steps, first);
}

// Follows Python's rule: a negative index counts from the end, and one that is out of range stops at the
// edge.
int slice_bound(int64_t index, int size, bool forward) {
  return static_cast<int>(
      std::clamp<int64_t>(index < 0 ? index + size : index, forward ? 0 : -1, forward ? size : size - 1));
}

Operand import_strided_slice(const OperatorContext& step) {
  const auto& options = step.options<schema::StridedSliceOptions>();
  support(options.ellipsis_mask() == 0 && options.new_axis_mask() == 0, "it has an ellipsis or a new axis");
  const Operand& x = step.in(0);
  const std::vector<int> begins = step.integers(1), ends = step.integers(2), strides = step.integers(3);
  expect(std::ssize(begins) <= x.rank() && ends.size() == begins.size() && strides.size() == begins.size(),
         "its bounds do not match its input");
  Shape shape = x.shape;
  std::vector<int> steps = row_major_steps(x.shape);
  int first = 0;
  for (int axis = static_cast<int>(begins.size()) - 1; axis >= 0; --axis) {
    const auto masked = [&](int mask) { return (mask >> axis & 1) != 0; };
    const int size = x.shape[axis], stride = std::clamp(strides[axis], -kMostValues, kMostValues);
    expect(stride != 0, "a stride is 0");
    const bool forward = stride > 0;
    const int64_t low = INT32_MIN, high = INT32_MAX;
    const int begin =
        slice_bound(masked(options.begin_mask()) ? (forward ? low : high) : begins[axis], size, forward);
    first += begin * steps[axis];
    if (masked(options.shrink_mask())) {
      check_span(begin, 1, size);
      shape.erase(shape.begin() + axis);
      steps.erase(steps.begin() + axis);
      continue;
    }
    const int64_t given_end = int64_t{ends[axis]} + (options.end_is_offset() ? begin : 0);
    const int end =
        slice_bound(masked(options.end_mask()) ? (forward ? high : low) : given_end, size, forward);
    shape[axis] = std::max((end - begin + stride + (forward ? -1 : 1)) / stride, 0);
    steps[axis] *= shape[axis] > 1 ? stride : 0;
  }
  return rearranged(x, shape, steps, first);
}

Operand import_split(const OperatorContext& step) {
  const Operand& x = step.in(1);
  const int axis = x.axis(step.integer(0)), parts = static_cast<int>(step.op.outputs.size());
  expect(x.shape[axis] % parts == 0, "its input does not split evenly");
  return sliced(x, axis, x.shape[axis] / parts * step.output, x.shape[axis] / parts);
}

Operand import_uneven_split(const OperatorContext& step) {
  const Operand& x = step.in(0);
  const int axis = x.axis(step.integer(2));
  std::vector<int> sizes = step.integers(1);
  expect(sizes.size() == step.op.outputs.size(), "it needs a size for each output");
  int64_t left = x.shape[axis] - std::accumulate(sizes.begin(), sizes.end(), int64_t{0});
  if (const auto open = std::ranges::find(sizes, -1); open != sizes.end() && left > 0 && left <= kMostValues)
    *open += static_cast<int>(std::exchange(left, 0));
  expect(left == 0 && std::ranges::min(sizes) >= 0, "its sizes do not add up to its input's");
  return sliced(x, axis, std::accumulate(sizes.begin(), sizes.begin() + step.output, 0), sizes[step.output]);
}

constexpr OperatorImporter kSliceRules[] = {{Code::SLICE, import_slice},
                                            {Code::STRIDED_SLICE, import_strided_slice},
                                            {Code::SPLIT, import_split},
                                            {Code::SPLIT_V, import_uneven_split}};

}  // namespace

OperatorImporters slice_importers() { return kSliceRules; }

Operand sliced(const Operand& x, int axis, int first, int count) {
  check_span(first, count, x.shape[axis]);
  const std::vector<int> steps = row_major_steps(x.shape);
  Shape shape = x.shape;
  shape[axis] = count;
  return rearranged(x, shape, steps, first * steps[axis]);
}

}  // namespace motesmith::importer::tflite
