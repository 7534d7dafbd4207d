// This is the recurrent cell with int8 weights and a 16-bit state. In 8 bits, small steps of the state would
// be lost.
//
// A node's inputs are the signal, the coefficients, W's factors, and U's.
#include <cmath>

#include "ops/nn/cell.h"
#include "ops/nn/int8.h"

namespace motesmith::ops {
namespace {

constexpr size_t kFirstFactor = 2;
constexpr int kMostUnits = 256;
constexpr double kLargest16 = 32767;
// Calibration sees only the last state, and earlier ones may be larger.
constexpr float kStateHeadroom = 4;

size_t first_state_factor(const Node& node) { return kFirstFactor + node.integer("input_factors"); }

TensorType int8_cell_type(const Node& node) {
  node.require(node.integer("input_factors") >= 1 && node.inputs.size() > first_state_factor(node) &&
                   is_int8(node) && node.in(0).shape.size() == 2 && node.in(0).channels() <= 1 << 15,
               "needs an int8 signal and two matrices");
  const int units = node.in(1).channels();
  node.require(node.in(1) == TensorType{Element::i16, {4, units}} && node.integer("state_bits") >= 0 &&
                   node.integer("state_bits") <= 14,
               "its coefficients do not match it");
  for (size_t i = kFirstFactor; i < node.inputs.size(); ++i) {
    const TensorType& factor = node.in(i);
    const bool is_last = i + 1 == first_state_factor(node) || i + 1 == node.inputs.size();
    node.require(node.inputs[i]->data && factor.element == Element::i8 && factor.channels() <= kMostUnits &&
                     factor.quantization.scales.size() == 1 &&
                     factor.rows() == node.in(i == kFirstFactor ? 0 : i - 1).channels() &&
                     (!is_last || factor.channels() == units),
                 "a matrix does not match it");
  }
  return layer_type(node, {units});
}

// This describes 16-bit values by their address, their scale and their largest possible magnitude.
struct Int16Values {
  Place place;
  double scale, most;
};

// An intermediate result gets the finest scale at which it cannot saturate.
Int16Values lower_factor(Lowering& to, const Tensor& factor, const Int16Values& x,
                         const std::optional<Int16Values>& into, bool adds) {
  const int ins = factor.type.rows(), outs = factor.type.channels();
  std::vector<int8_t> rows;
  std::vector<uint8_t> entries;
  double swing = 1;
  for (int out = 0; out < outs; ++out) {
    const size_t count_at = entries.size();
    entries.push_back(0);
    double total = 0;
    for (int in = 0; in < ins; ++in) {
      const int8_t weight = rows.emplace_back(factor.values<int8_t>()[in * outs + out]);
      if (weight == 0) continue;
      entries.insert(entries.end(), {static_cast<uint8_t>(in), static_cast<uint8_t>(weight + 128)});
      ++entries[count_at];
      total += std::abs(weight) * x.most;
    }
    swing = std::max(swing, total);
  }
  const double step = x.scale * factor.type.quantization.scale();
  Int16Values result = into ? *into
                            : Int16Values{to.scratch({Element::i16, {outs}}),
                                          step * std::max(swing / kLargest16, 1.0), kLargest16};
  const auto [mantissa, shift] = Multiplier::of(std::min(step / result.scale, 0x1p29 / swing));
  const Place matrix =
      to.record("matrix", "ms_matrix_t", ms_matrix_t{ins, outs, mantissa, shift, adds ? 1 : 0},
                {"ins", "outs", "multiplier", "shift", "adds"});
  to.call(ins < 256 && entries.size() < rows.size()
              ? KERNEL(ms_sparse_product_s16)(matrix, to.table("entries", Tensor::of(entries)), x.place,
                                              result.place)
              : KERNEL(ms_product_s16)(matrix, to.table("weights", Tensor::of(rows, {outs, ins})), x.place,
                                       result.place));
  return result;
}

Tensor tanh_table() {
  std::vector<int16_t> table(MS_TANH_STEPS + 1);
  for (int i = 0; i <= MS_TANH_STEPS; ++i)
    table[i] = static_cast<int16_t>(std::lround(0x1p14 * std::tanh(i / 32.0)));
  return Tensor::of(table);
}

void lower_int8_cell(const Node& node, Lowering& to) {
  const int channels = node.in(0).channels(), units = node.type.count(), bits = node.integer("state_bits");
  const Quantization &in = node.in(0).quantization, &out = node.type.quantization;
  const Int16Values sample{to.scratch({Element::i16, {channels}}), in.scale(), 255};
  const Int16Values state{to.scratch({Element::i16, {units}}), std::ldexp(1, -bits), kLargest16};
  const Int16Values sums{to.scratch({Element::i16, {units}}), std::ldexp(1, -MS_SUM_BITS), kLargest16};
  const auto through = [&](Int16Values x, size_t first, size_t end, bool adds) {
    for (; first + 1 < end; ++first) x = lower_factor(to, *node.inputs[first]->data, x, std::nullopt, false);
    lower_factor(to, *node.inputs[first]->data, x, sums, adds);
  };
  to.call(KERNEL(ms_fill)(state.place, 0, 2 * units));
  to.loop(node.in(0).rows(), [&](int loop) {
    to.call(
        KERNEL(ms_levels_to_s16)(walking(to.in(0), loop, channels), channels, in.zero_point, sample.place));
    through(sample, kFirstFactor, first_state_factor(node), false);
    through(state, first_state_factor(node), node.inputs.size(), true);
    to.call(KERNEL(ms_cell_step_s16)(sums.place, to.in(1), to.table("tanh", tanh_table()), units,
                                     node.integer("gated"), bits, state.place));
  });
  const auto [mantissa, shift] = Multiplier::of(state.scale / out.scale());
  to.call(KERNEL(ms_s16_to_levels)(state.place, units, mantissa, shift, out.zero_point, to.out()));
}

// Quantises a weight matrix, or both factors of a low-rank one. Returns nothing if the weights are not
// constants.
Values quantized_factors(const Value& weights) {
  const bool is_product = is_op(weights, ops::kDense) && weights->inputs[0]->data && weights->inputs[1]->data;
  if (!weights->data && !is_product) return {};
  Values factors = is_product ? Values{weights->inputs[0], weights->inputs[1]} : Values{weights};
  for (Value& factor : factors) {
    const std::span<const float> values = factor->data->values<float>();
    const auto [low, high] = std::ranges::minmax(values);
    const float scale = std::max({-low, high, 1e-12F}) / 127;
    std::vector<int8_t> quantized(values.size());
    ms_quantize(values.data(), factor->type.count(), scale, 0, quantized.data());
    factor = constant(Tensor::of(quantized, factor->type.shape, {{scale}}));
  }
  return factors;
}

}  // namespace

extern const Op kFastCellInt8{
    .name = "fast_cell_int8",
    .inputs = kAnyInputs,
    .type = int8_cell_type,
    .lower = lower_int8_cell,
    .work =
        [](const Node& node) {
          // A step of a unit takes about as long as this many multiplications.
          int64_t work = 15 * node.type.count();
          for (size_t i = kFirstFactor; i < node.inputs.size(); ++i) work += node.in(i).count() / 2;
          return work * node.in(0).rows();
        },
};

Value cell_to_int8(const Int8Request& request) {
  const Value& coefficients = request.inputs[kCoefficients];
  const Values driving = quantized_factors(request.inputs[kInputWeights]);
  const Values recurring = quantized_factors(request.inputs[kStateWeights]);
  const int units = coefficients->type.channels();
  if (driving.empty() || recurring.empty() || !coefficients->data || units > kMostUnits) return nullptr;
  std::vector<int16_t> quantized(4 * static_cast<size_t>(units));
  for (int i = 0; i < 4 * units; ++i) {
    const double steps = std::ldexp(coefficients->data->values<float>()[i], i < 2 * units ? MS_SUM_BITS : 14);
    quantized[i] = static_cast<int16_t>(std::lround(std::clamp(steps, -kLargest16, kLargest16)));
  }
  const float largest = kStateHeadroom * std::max({-request.range.low, request.range.high, 1.0F});
  const int bits = std::max(14 - std::ilogb(largest), 0);
  Node node{&kFastCellInt8,
            {request.inputs[kSignal], constant(Tensor::of(quantized, {4, units}))},
            {{"gated", request.node.integer("gated")},
             {"input_factors", static_cast<int>(driving.size())},
             {"state_bits", bits}},
            {.quantization = quantization_for(request.range, std::ldexp(1.0F, -bits))},
            request.node.name};
  for (const Values* factors : {&driving, &recurring})
    node.inputs.insert(node.inputs.end(), factors->begin(), factors->end());
  return make(std::move(node));
}

}  // namespace motesmith::ops
