// This file imports means, sums and products over any axes.
#include <cmath>

#include "import/tflite/operators.h"

namespace motesmith::importer::tflite {
namespace {

struct Reduction {
  Operand matrix;  // The matrix has a column for each result.
  Shape shape;
};

Reduction read_reduction(const OperatorContext& step, const Operand& x) {
  std::vector<bool> reduced(x.rank());
  for (const int axis : step.integers(1)) reduced[x.axis(axis)] = true;
  std::vector<int> order, others;
  Shape shape;
  int rows = 1;
  for (int axis = 0; axis < x.rank(); ++axis) {
    (reduced[axis] ? order : others).push_back(axis);
    if (reduced[axis]) rows *= x.shape[axis];
    if (!reduced[axis] || step.options<schema::ReduceOptions>().keep_axes())
      shape.push_back(reduced[axis] ? 1 : x.shape[axis]);
  }
  order.insert(order.end(), others.begin(), others.end());
  return {transposed(x, order).with_shape({rows, count_of(shape)}), shape};
}

Operand import_mean_or_sum(const OperatorContext& step) {
  const auto [matrix, shape] = read_reduction(step, step.real(0));
  const Quantization quantization = step.declared().quantization;
  const Value x = matrix.as(matrix.shape);
  if (matrix.element == Element::i8) check_factor(double{matrix.quantization.scale()} / quantization.scale());
  if (step.op.code == Code::MEAN) return operand_of(ops::mean(x, quantization), shape);
  if (matrix.element == Element::f32) return operand_of(ops::sum_rows(x), shape);
  // A filter of ones rounds just as TFLite Micro's sum does.
  step.tensors.spend(matrix.count());
  const Value ones = ops::constant(Tensor::of(std::vector<int8_t>(matrix.count(), 1), matrix.shape, {{1}}));
  const Value no_bias = ops::constant(Tensor::of(std::vector<int32_t>(matrix.shape[1])));
  return operand_of(ops::depthwise(x, ones, no_bias, {ops::WindowAxis{}}, false, quantization), shape);
}

Operand import_product(const OperatorContext& step) {
  support(step.in(0).element == Element::i32, "its input is not integers");
  const auto [matrix, shape] = read_reduction(step, step.in(0));
  Numbers products(matrix.shape[1], 1);
  for (int i = 0; i < matrix.count(); ++i) {
    double& product = products[i % products.size()];
    product *= (*matrix.numbers)[i];
    expect(std::abs(product) <= INT32_MAX, "its result overflows");
  }
  return integers_of(std::move(products), shape);
}

constexpr OperatorImporter kReductionRules[] = {{Code::MEAN, import_mean_or_sum},
                                                {Code::SUM, import_mean_or_sum},
                                                {Code::REDUCE_PROD, import_product, true}};

}  // namespace

OperatorImporters reduction_importers() { return kReductionRules; }

}  // namespace motesmith::importer::tflite
