#include "import/operand.h"

#include <algorithm>

#include "import/import_error.h"
#include "ops/ops.h"

namespace motesmith::importer {
namespace {

constexpr size_t kMostAxes = 6;

template <class T>
Bytes bytes_as(const Numbers& numbers) {
  return to_bytes(std::vector<T>(numbers.begin(), numbers.end()));
}

Numbers pick(const Numbers& from, const Shape& shape, const std::vector<int>& steps, int first) {
  Numbers picked(count_of(shape));
  for (int i = 0; i < std::ssize(picked); ++i) {
    int at = first;
    for (int axis = static_cast<int>(shape.size()) - 1, rest = i; axis >= 0; rest /= shape[axis--])
      at += rest % shape[axis] * steps[axis];
    picked[i] = from.at(at);
  }
  return picked;
}

}  // namespace

int Operand::count() const { return count_of(shape); }

int Operand::axis(int index) const {
  expect(index >= -rank() && index < rank(), "it names an axis that its input does not have");
  return index < 0 ? index + rank() : index;
}

Operand Operand::with_shape(Shape other) const {
  expect(count_of(other) == count(), "the new shape holds another number of values");
  Operand result = *this;
  result.shape = std::move(other);
  return result;
}

Operand Operand::with_numbers(Numbers others) const {
  Operand result = *this;
  result.numbers = std::make_shared<const Numbers>(std::move(others));
  return result;
}

Value Operand::as(const Shape& wanted) const {
  if (value) return value->type.shape == wanted ? value : ops::reshape(value, wanted);
  support(count() > 0, "a tensor is empty");
  return ops::constant({{element, wanted, quantization},
                        element == Element::f32   ? bytes_as<float>(*numbers)
                        : element == Element::i32 ? bytes_as<int32_t>(*numbers)
                        : element == Element::i8  ? bytes_as<int8_t>(*numbers)
                                                  : bytes_as<uint8_t>(*numbers)});
}

Value Operand::node() const { return value ? value : as(without_batch(shape)); }

Operand operand_of(const Value& value, Shape shape) {
  const Operand flat{value->type.element, {value->type.count()}, value->type.quantization, 0, value};
  return flat.with_shape(std::move(shape));
}

Operand integers_of(Numbers numbers, Shape shape) {
  return Operand{Element::i32, std::move(shape)}.with_numbers(std::move(numbers));
}

int count_of(const Shape& shape) {
  support(shape.size() <= kMostAxes, "a tensor has more than 6 axes");
  int64_t count = 1;
  for (const int size : shape) {
    expect(size >= 0, "a tensor has a negative size");
    count *= std::max(size, 1);
    support(count <= kMostValues, "a tensor has more than 2^24 values");
  }
  return std::ranges::count(shape, 0) > 0 ? 0 : static_cast<int>(count);
}

Shape without_ones(Shape shape) {
  std::erase(shape, 1);
  return shape;
}

Shape without_batch(Shape shape) {
  if (!shape.empty() && shape[0] == 1) shape.erase(shape.begin());
  return shape.empty() ? Shape{1} : shape;
}

Operand rearranged(const Operand& x, const Shape& shape, const std::vector<int>& steps, int first) {
  if (x.numbers) {
    Operand result = x.with_numbers(pick(*x.numbers, shape, steps, first));
    result.shape = shape;
    return result;
  }
  support(count_of(shape) > 0, "a tensor is empty");
  Shape sizes;
  std::vector<int> moves;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 1) continue;
    sizes.push_back(shape[axis]);
    moves.push_back(steps[axis]);
  }
  if (count_of(sizes) == x.count() && moves == row_major_steps(sizes)) return x.with_shape(shape);
  if (sizes.empty()) sizes = moves = {1};
  return operand_of(ops::rearrange(x.value, sizes, moves, first), shape);
}

Operand transposed(const Operand& x, const std::vector<int>& order) {
  const std::vector<int> all_steps = row_major_steps(x.shape);
  Shape shape;
  std::vector<int> steps;
  for (const int axis : order) {
    shape.push_back(x.shape[axis]);
    steps.push_back(all_steps[axis]);
  }
  return rearranged(x, shape, steps);
}

Operand padded(const Operand& x, const std::vector<int>& before, const std::vector<int>& after, float value) {
  // Axes that need no padding are left out, as a convolution leaves them out, so that no reshape comes
  // between the two.
  Shape shape = x.shape, kept;
  std::vector<int> kept_before, kept_after;
  for (int axis = 0; axis < x.rank(); ++axis) {
    expect(std::min(before[axis], after[axis]) >= 0 && std::max(before[axis], after[axis]) <= kMostValues,
           "its padding is negative or huge");
    shape[axis] += before[axis] + after[axis];
    if (shape[axis] == 1 && axis < x.rank() - 1) continue;
    kept.push_back(x.shape[axis]);
    kept_before.push_back(before[axis]);
    kept_after.push_back(after[axis]);
  }
  if (count_of(shape) == x.count()) return x.with_shape(shape);
  return operand_of(ops::pad(x.as(kept), kept_before, kept_after, value), shape);
}

Operand dequantized(const Operand& constant) {
  const std::vector<float>& scales = constant.quantization.scales;
  const int run = scales.size() > 1 ? row_major_steps(constant.shape)[constant.scale_axis] : 1;
  Numbers reals = *constant.numbers;
  for (size_t i = 0; i < reals.size(); ++i)
    reals[i] =
        static_cast<float>(reals[i] - constant.quantization.zero_point) * scales[i / run % scales.size()];
  return Operand{Element::f32, constant.shape}.with_numbers(std::move(reals));
}

}  // namespace motesmith::importer
