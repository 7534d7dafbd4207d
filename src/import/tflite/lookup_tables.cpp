#include "import/tflite/lookup_tables.h"

#include <gemmlowp/fixedpoint/fixedpoint.h>

#include <algorithm>

#include "ops/nn/int8.h"
#include "ops/ops.h"

namespace motesmith::importer::tflite {
namespace {

using Argument = gemmlowp::FixedPoint<int32_t, 4>;

// Returns the function's value with `bits` fractional bits, or one of its limits where its argument would not
// fit.
template <class Function>
int fixed_point(int centred, float scale, int bits, int far_below, int far_above, Function function) {
  const double factor = scale * 0x1p27;
  int shift = 0;
  std::frexp(factor, &shift);
  const double radius = std::floor(std::ldexp(15, 27 - shift));
  if (centred <= -radius) return far_below;
  if (centred >= radius) return far_above;
  return gemmlowp::RoundingDivideByPOT(function(Argument::FromRaw(rescaled(centred, factor))).raw(),
                                       31 - bits);
}

}  // namespace

int rescaled(int centred, double factor) {
  const auto [mantissa, shift] = Multiplier::of(factor);
  const auto shifted = static_cast<int32_t>(
      std::clamp<double>(std::ldexp(centred, std::max(shift, 0)), -INT32_MAX, INT32_MAX));
  return gemmlowp::RoundingDivideByPOT(gemmlowp::SaturatingRoundingDoublingHighMul(shifted, mantissa),
                                       std::max(-shift, 0));
}

int logistic_int8(int centred, float scale) {
  return fixed_point(centred, scale, 8, 0, 255, [](Argument x) { return gemmlowp::logistic(x); }) - 128;
}

int tanh_int8(int centred, float scale) {
  return fixed_point(centred, scale, 7, -128, 127, [](Argument x) { return gemmlowp::tanh(x); });
}

Operand looked_up(const Operand& x, const Operand& like, const std::function<int(int centred)>& function) {
  const auto lowest = [](const Operand& of) { return of.element == Element::i8 ? -128 : 0; };
  const auto result = [&](int quantized) {
    return std::clamp(function(quantized - x.quantization.zero_point), lowest(like), lowest(like) + 255);
  };
  const int low = result(lowest(x)), high = result(lowest(x) + 255);
  // A clamp needs no table, and a pass can fold it into the layer before it.
  bool only_clamps = x.element == Element::i8 && like.element == Element::i8 && low <= high;
  Bytes table(256);
  for (int quantized = lowest(x); quantized < lowest(x) + 256; ++quantized) {
    table[quantized & 255] = static_cast<std::byte>(result(quantized));
    only_clamps = only_clamps && result(quantized) == std::clamp(quantized, low, high);
  }
  if (only_clamps) return operand_of(ops::clamp(x.node(), low, high), x.shape);
  return operand_of(ops::lookup(x.node(), {{like.element, {256}, like.quantization}, table}), x.shape);
}

}  // namespace motesmith::importer::tflite
