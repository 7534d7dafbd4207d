// This file imports activations, and changes of type or of quantisation parameters.
#include <algorithm>
#include <cmath>

#include "import/tflite/lookup_tables.h"
#include "import/tflite/operators.h"

namespace motesmith::importer::tflite {
namespace {

// The clamp is wide enough to saturate, and narrow enough that adding a zero point cannot overflow.
int rescaled_int8(int centred, double factor, const Operand& y) {
  check_factor(std::abs(factor));
  return std::clamp(rescaled(centred, factor), -512, 512) + y.quantization.zero_point;
}

void expect_quantization(const Operand& y, float scale, int zero_point) {
  support(std::abs(y.quantization.scale() / scale - 1) < 1e-3F && y.quantization.zero_point == zero_point,
          "its output does not have the scale and zero point that TFLite fixes");
}

Operand import_relu(const OperatorContext& step) {
  const Operand &x = step.real(0), y = step.declared();
  const auto activation = step.op.code == Code::RELU    ? schema::Activation::RELU
                          : step.op.code == Code::RELU6 ? schema::Activation::RELU6
                                                        : schema::Activation::RELU_N1_TO_1;
  if (x.element == Element::f32) return step.activated(x, activation);
  // TFLite Micro's RELU6 never rescales.
  const bool rescales = step.op.code != Code::RELU6;
  const auto bounds = bounds_of(activation, rescales ? y : x);
  return looked_up(x, y, [&](int centred) {
    const int quantized = rescales
                              ? rescaled_int8(centred, x.quantization.scale() / y.quantization.scale(), y)
                              : centred + x.quantization.zero_point;
    return std::clamp(quantized, static_cast<int>(bounds.first), static_cast<int>(bounds.second));
  });
}

Value times(const Value& x, float factor) {
  return ops::multiply(x, ops::constant(Tensor::of<float>({factor})));
}

Operand import_leaky_relu(const OperatorContext& step) {
  const Operand &x = step.real(0), y = step.declared();
  const float alpha = step.options<schema::LeakyReluOptions>().alpha();
  expect(std::isfinite(alpha), "its slope is not a number");
  if (x.element == Element::f32) {
    const Value below = times(ops::clamp(x.node(), -INFINITY, 0), alpha);
    return operand_of(ops::add(ops::clamp(x.node(), 0, INFINITY), below), x.shape);
  }
  return looked_up(x, y, [&](int centred) {
    return rescaled_int8(centred, x.quantization.scale() * (centred < 0 ? alpha : 1) / y.quantization.scale(),
                         y);
  });
}

Operand import_logistic(const OperatorContext& step) {
  const Operand& x = step.real(0);
  if (x.element == Element::f32) return operand_of(ops::logistic(x.node()), x.shape);
  expect_quantization(step.declared(), 1.0F / 256, -128);
  return looked_up(x, step.declared(),
                   [&](int centred) { return logistic_int8(centred, x.quantization.scale()); });
}

Operand import_tanh(const OperatorContext& step) {
  const Operand& x = step.real(0);
  if (x.element == Element::f32) return operand_of(ops::tanh(x.node()), x.shape);
  expect_quantization(step.declared(), 1.0F / 128, 0);
  return looked_up(x, step.declared(),
                   [&](int centred) { return tanh_int8(centred, x.quantization.scale()); });
}

Operand import_softmax(const OperatorContext& step) {
  const Operand& x = step.real(0);
  const float beta = step.options<schema::SoftmaxOptions>().beta();
  expect(x.rank() > 0 && beta > 0 && std::isfinite(beta), "it needs an axis and a positive beta");
  Value y = x.as(without_batch({x.count() / x.shape.back(), x.shape.back()}));
  if (x.element == Element::i8) {
    expect_quantization(step.declared(), 1.0F / 256, -128);
    support(double{beta} * x.quantization.scale() > 0x1p-26, "its input's scale is too small");
    return operand_of(ops::softmax_int8(y, beta), x.shape);
  }
  if (beta != 1) y = times(y, beta);
  return operand_of(y->type.rows() == 1 ? ops::softmax(y) : ops::map_rows(y, ops::softmax), x.shape);
}

Operand requantized_to(const Operand& x, const Operand& y) {
  const double factor = double{x.quantization.scale()} / y.quantization.scale();
  return looked_up(x, y, [&](int centred) { return rescaled_int8(centred, factor, y); });
}

// Returns the int8 type that holds the same real values.
Operand signed_twin(const Operand& x) {
  return {Element::i8,
          x.shape,
          {x.quantization.scales, x.quantization.zero_point - (x.element == Element::u8 ? 128 : 0)}};
}

Operand import_quantize(const OperatorContext& step) {
  const Operand &x = step.in(0), y = step.declared();
  support(x.element != Element::i32 && bytes_of(y.element) == 1,
          "it does not quantise floats to int8 or uint8");
  if (x.element != Element::f32) return requantized_to(x, y);
  const Operand as_int8 = operand_of(ops::quantize(x.node(), signed_twin(y).quantization), x.shape);
  return y.element == Element::i8 ? as_int8 : requantized_to(as_int8, y);
}

Operand import_dequantize(const OperatorContext& step) {
  const Operand& x = step.weights(0);
  if (x.numbers && x.element == Element::f32) return x;
  expect(bytes_of(x.element) == 1, "its input is not quantised");
  if (x.numbers) return dequantized(x);
  const Operand as_int8 = x.element == Element::i8 ? x : requantized_to(x, signed_twin(x));
  return operand_of(ops::dequantize(as_int8.node()), x.shape);
}

constexpr OperatorImporter kActivationRules[] = {{Code::RELU, import_relu},
                                                 {Code::RELU6, import_relu},
                                                 {Code::RELU_N1_TO_1, import_relu},
                                                 {Code::LEAKY_RELU, import_leaky_relu},
                                                 {Code::LOGISTIC, import_logistic},
                                                 {Code::TANH, import_tanh},
                                                 {Code::SOFTMAX, import_softmax},
                                                 {Code::QUANTIZE, import_quantize},
                                                 {Code::DEQUANTIZE, import_dequantize}};

}  // namespace

OperatorImporters activation_importers() { return kActivationRules; }

}  // namespace motesmith::importer::tflite
