#include "import/tflite/operator_context.h"

#include <algorithm>
#include <cmath>

#include "ops/ops.h"

namespace motesmith::importer::tflite {

const Operand& Tensors::read(int tensor) {
  if (const auto found = operands_.find(tensor); found != operands_.end()) return found->second;
  expect(file_.is_constant(tensor), "a tensor is read before it is written");
  return operands_[tensor] = file_.declared(tensor);
}

void Tensors::write(int tensor, Operand operand, const Operator* writer) {
  expect(!operands_.contains(tensor), "a tensor is written twice");
  if (operand.numbers) spend(operand.count());
  operands_[tensor] = std::move(operand);
  writers_[tensor] = writer;
}

const Operator* Tensors::writer(int tensor) const {
  const auto found = writers_.find(tensor);
  return found != writers_.end() ? found->second : nullptr;
}

void Tensors::spend(int64_t numbers) {
  spent_ += numbers;
  support(spent_ <= kMostValues, "the model uses more than 2^24 constant values");
}

const Operand& OperatorContext::weights(int input) const {
  expect(has(input), "an input is missing");
  return tensors.read(op.inputs[input]);
}

const Operand& OperatorContext::in(int input) const {
  const Operand& x = weights(input);
  support(x.quantization.scales.size() <= 1, "an input has a scale for each channel");
  return x;
}

const Operand& OperatorContext::real(int input) const {
  const Operand& x = in(input);
  support((x.element == Element::f32 || x.element == Element::i8) && x.element == declared().element,
          "its inputs and its output are not all int8 or all float32");
  support(x.count() > 0, "a tensor is empty");
  return x;
}

std::vector<int> OperatorContext::integers(int input) const {
  const Operand& x = in(input);
  support(x.numbers && x.element == Element::i32, "a size, an axis or an index is not a constant integer");
  return {x.numbers->begin(), x.numbers->end()};
}

int OperatorContext::integer(int input) const {
  const std::vector<int> all = integers(input);
  expect(all.size() == 1, "it has a list where one number belongs");
  return all[0];
}

Operand OperatorContext::relabelled(Operand y) const {
  const Operand wanted = declared();
  expect(y.element == wanted.element, "its output has the wrong type");
  if (y.quantization == wanted.quantization) return y;
  y.quantization = wanted.quantization;
  if (y.value) y.value = ops::relabel(y.value, y.quantization);
  return y;
}

Operand OperatorContext::activated(const Operand& y, schema::Activation activation) const {
  Operand result = relabelled(y);
  if (activation == schema::Activation::NONE) return result;
  support(y.element == Element::f32 || y.element == Element::i8, "it has an activation on plain integers");
  const auto [low, high] = bounds_of(activation, result);
  if (y.element == Element::i8 && low == -128 && high == 127) return result;
  return operand_of(ops::clamp(result.node(), low, high), y.shape);
}

std::pair<float, float> bounds_of(schema::Activation activation, const Operand& y) {
  using enum schema::Activation;
  support(activation == RELU || activation == RELU6 || activation == RELU_N1_TO_1,
          "its fused activation is not a ReLU");
  const auto bound = [&](float real) {
    if (y.element == Element::f32) return real;
    return std::clamp(std::round(real / y.quantization.scale()) + y.quantization.zero_point, -128.0F, 127.0F);
  };
  if (activation == RELU_N1_TO_1) return {bound(-1), bound(1)};
  return {bound(0), bound(activation == RELU6 ? 6 : INFINITY)};
}

}  // namespace motesmith::importer::tflite
