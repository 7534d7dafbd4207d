// This file imports the operators that read or change a shape.
#include <algorithm>
#include <numeric>

#include "import/tflite/operators.h"

namespace motesmith::importer::tflite {
namespace {

Operand import_reshape(const OperatorContext& step) {
  const Operand& x = step.in(0);
  const auto* option = step.options<schema::ReshapeOptions>().shape();
  Shape shape = step.has(1) ? step.integers(1) : option ? list_of(option) : step.declared().shape;
  if (const auto open = std::ranges::find(shape, -1); open != shape.end()) {
    *open = 1;
    *open = x.count() / std::max(count_of(shape), 1);
  }
  return x.with_shape(shape);
}

Operand import_squeeze(const OperatorContext& step) {
  const Operand& x = step.in(0);
  const std::vector<int> axes = list_of(step.options<schema::SqueezeOptions>().axes());
  if (axes.empty()) return x.with_shape(without_ones(x.shape));
  expect(std::ssize(axes) <= x.rank(), "it names more axes than its input has");
  Shape shape = x.shape;
  for (const int axis : axes) shape[x.axis(axis)] = -1;
  std::erase(shape, -1);
  return x.with_shape(shape);
}

Operand import_expand(const OperatorContext& step) {
  Operand y = step.in(0);
  y.shape.push_back(1);
  std::rotate(y.shape.begin() + y.axis(step.integer(1)), y.shape.end() - 1, y.shape.end());
  return step.in(0).with_shape(y.shape);
}

Operand import_transpose(const OperatorContext& step) {
  const Operand& x = step.in(0);
  std::vector<int> order = step.integers(1), all(x.rank());
  for (int& axis : order) axis = x.axis(axis);
  std::iota(all.begin(), all.end(), 0);
  expect(std::ranges::is_permutation(order, all), "it does not name each axis once");
  return transposed(x, order);
}

Operand import_shape(const OperatorContext& step) {
  const Operand& x = step.weights(0);
  return integers_of({x.shape.begin(), x.shape.end()}, {x.rank()});
}

// A cast may only be between int32 and int64, which are one type here.
Operand import_cast(const OperatorContext& step) {
  support(step.in(0).element == step.declared().element, "it changes the type of a constant");
  return step.in(0);
}

constexpr OperatorImporter kShapeRules[] = {
    {Code::RESHAPE, import_reshape},     {Code::SQUEEZE, import_squeeze}, {Code::EXPAND_DIMS, import_expand},
    {Code::TRANSPOSE, import_transpose}, {Code::SHAPE, import_shape},     {Code::CAST, import_cast, true}};

}  // namespace

OperatorImporters shape_importers() { return kShapeRules; }

}  // namespace motesmith::importer::tflite
