// This file imports operators on two tensors, with NumPy's broadcasting.
#include <algorithm>
#include <cmath>

#include "import/tflite/operators.h"

namespace motesmith::importer::tflite {
namespace {

Shape with_rank(Shape shape, size_t rank) {
  shape.insert(shape.begin(), rank - shape.size(), 1);
  return shape;
}

Shape common_shape(const Operand& a, const Operand& b) {
  const size_t rank = std::max(a.rank(), b.rank());
  Shape shape = with_rank(a.shape, rank);
  const Shape other = with_rank(b.shape, rank);
  for (size_t axis = 0; axis < rank; ++axis) {
    if (shape[axis] == 1) shape[axis] = other[axis];
    expect(other[axis] == 1 || other[axis] == shape[axis], "its inputs' shapes do not match");
  }
  return shape;
}

Operand repeated(const Operand& x, const Shape& shape) {
  const Shape own = with_rank(x.shape, shape.size());
  std::vector<int> steps = row_major_steps(own);
  for (size_t axis = 0; axis < own.size(); ++axis) steps[axis] *= own[axis] == 1 ? 0 : 1;
  return rearranged(x, shape, steps);
}

Operand integer_arithmetic(const OperatorContext& step) {
  const Shape shape = common_shape(step.in(0), step.in(1));
  support(step.in(0).element == Element::i32 && step.in(1).element == Element::i32,
          "its inputs are not both integers");
  Numbers results = *repeated(step.in(0), shape).numbers;
  const Operand right = repeated(step.in(1), shape);
  for (size_t i = 0; i < results.size(); ++i) {
    const double a = results[i], b = (*right.numbers)[i];
    const Code code = step.op.code;
    expect(b != 0 || (code != Code::FLOOR_DIV && code != Code::FLOOR_MOD), "it divides by zero");
    results[i] = code == Code::ADD         ? a + b
                 : code == Code::SUB       ? a - b
                 : code == Code::MUL       ? a * b
                 : code == Code::FLOOR_DIV ? std::floor(a / b)
                                           : a - b * std::floor(a / b);
    expect(std::abs(results[i]) <= INT32_MAX, "its result overflows");
  }
  return integers_of(std::move(results), shape);
}

// Arranges two operands as the ops need them: the first has the full shape, and the second has its last axes.
// The first keeps its shape if it can, so that no reshape separates a layer from its bias.
std::pair<Value, Value> lined_up(Operand a, Operand b, const Shape& shape) {
  const auto spread = [](const Operand& x, const Shape& to) {
    // Broadcasting a constant here would multiply the flash that it takes.
    return x.count() == count_of(to) ? x : repeated(operand_of(x.node(), x.shape), to);
  };
  a = spread(a, shape);
  while (b.rank() > 0 && b.shape[0] == 1) b.shape.erase(b.shape.begin());
  b = spread(b, Shape(shape.end() - b.rank(), shape.end()));
  const Value first = a.node();
  if (b.count() == 1) return {first, b.as({1})};
  for (Shape last = first->type.shape; !last.empty(); last.erase(last.begin())) {
    if (count_of(last) == b.count()) return {first, b.as(last)};
  }
  return {a.as({a.count() / b.count(), b.count()}), b.as({b.count()})};
}

Operand import_arithmetic(const OperatorContext& step) {
  if (step.in(0).element == Element::i32) return integer_arithmetic(step);
  Operand a = step.real(0), b = step.real(1);
  const Code code = step.op.code;
  const Shape shape = common_shape(a, b);
  const Quantization quantization = step.declared().quantization;
  if (a.element == Element::i8) {
    const double left = a.quantization.scale(), right = b.quantization.scale();
    // A sum is shifted left by 19 bits, and its factor must stay below 1.
    check_factor((code == Code::MUL ? left * right : 0x1p11 * std::max(left, right)) / quantization.scale());
  }
  if (code != Code::SUB && std::pair(a.count(), !a.numbers) < std::pair(b.count(), !b.numbers))
    std::swap(a, b);
  const auto [x, y] = lined_up(a, b, shape);
  const auto finish = [&](const Value& result, const auto& options) {
    return step.activated(operand_of(result, shape), options.activation());
  };
  if (code == Code::ADD)
    return finish(ops::add(x, y, false, quantization), step.options<schema::AddOptions>());
  if (code == Code::SUB)
    return finish(ops::subtract(x, y, quantization), step.options<schema::SubtractOptions>());
  return finish(ops::multiply(x, y, quantization), step.options<schema::MultiplyOptions>());
}

constexpr OperatorImporter kArithmeticRules[] = {{Code::ADD, import_arithmetic},
                                                 {Code::SUB, import_arithmetic},
                                                 {Code::MUL, import_arithmetic},
                                                 {Code::FLOOR_DIV, integer_arithmetic, true},
                                                 {Code::FLOOR_MOD, integer_arithmetic, true}};

}  // namespace

OperatorImporters arithmetic_importers() { return kArithmeticRules; }

}  // namespace motesmith::importer::tflite
