#include <cmath>

#include "ops/features/statistic.h"

// These ops convert into and out of the fixed-point arithmetic of ms_fixed.h.
namespace motesmith::ops {
namespace {

constexpr double kOneStep = 1 << 23;

bool takes_counts(const Node& node) { return node.in(0).element == Element::i16; }
bool takes_pixels(const Node& node) { return node.in(0).element == Element::u16; }

// The input is either floats, or counts followed by their scales.
TensorType fixed_signal_type(const Node& node) {
  node.require(!node.inputs.empty() && node.inputs.size() == (takes_counts(node) ? 2U : 1U),
               "needs floats, or counts and their scales");
  const TensorType& rows = takes_counts(node) ? node.in(0) : float_input(node);
  node.require(rows.shape.size() == 2 && rows.rows() <= kLongestFixed, "needs a signal of at most 8192 rows");
  node.require(!takes_counts(node) || node.in(1) == floats({rows.channels()}),
               "needs a scale for each channel");
  const int channels =
      node.attributes.contains("axes") ? channel_groups(node, "axes", 3, rows.channels()) : rows.channels();
  return {Element::i16, {channels, MS_FIXED_HEADER + rows.rows()}};
}

void lower_fixed_signal(const Node& node, Lowering& to) {
  const int length = node.in(0).rows(), channels = node.in(0).channels(), sensors = node.type.rows();
  const Place scratch = to.scratch({Element::i32, {length}}), x = to.in(0);
  if (!node.attributes.contains("axes")) {
    return to.call(takes_counts(node)
                       ? KERNEL(ms_fix_counts)(x, length, channels, to.in(1), scratch, to.out())
                       : KERNEL(ms_fix_floats)(x, length, channels, scratch, to.out()));
  }
  const Place axes = integer_table(to, node, "axes");
  to.call(
      takes_counts(node)
          ? KERNEL(ms_fix_count_magnitude)(x, length, channels, to.in(1), axes, sensors, scratch, to.out())
          : KERNEL(ms_fix_float_magnitude)(x, length, channels, axes, sensors, scratch, to.out()));
}

// Makes one channel's row of the table of ms_scale_floats. Standardised values from `low` to `high` span
// `steps` int8 steps.
std::array<int32_t, 4> scaling_row(double mean, double gain, double low, double high, double steps) {
  // A silenced channel aligns every reading to 0, and 0 stands for its mean.
  const bool is_silent = gain == 0;
  const double from = is_silent ? low : mean + low / gain, to = is_silent ? high : mean + high / gain;
  // The range between the bounds gets 16 bits, which leaves as many for the factor. A large offset needs a
  // coarser unit.
  const double largest = std::max(std::abs(from), std::abs(to));
  const int exponent =
      std::max(MS_LOWEST_TOP - MS_TOP_BIAS, std::ilogb(std::max((to - from) * 0x1p-15, largest * 0x1p-26)));
  const auto lower = static_cast<int32_t>(std::lround(std::ldexp(from, -exponent)));
  const auto upper = static_cast<int32_t>(std::lround(std::ldexp(to, -exponent)));
  constexpr int kAboveEveryFloat = 255 + 32;
  return {is_silent ? kAboveEveryFloat : exponent + MS_TOP_BIAS, lower, upper,
          static_cast<int32_t>(steps * kOneStep / std::max(1, upper - lower))};
}

}  // namespace

extern const Op kFixedSignal{
    .name = "fixed_signal",
    .inputs = kAnyInputs,
    .type = fixed_signal_type,
    .lower = lower_fixed_signal,
    .traits = {.cost = CostClass::integer_on_float},
};

extern const Op kCompressFixed{
    .name = "compress_fixed",
    .inputs = 1,
    .type = same_floats,
    .lower = LOWER_IN_PLACE(ms_compress_fixed),
    .traits = {.reach = Reach::same_row, .cost = CostClass::integer_on_float},
};

extern const Op kQuantizeFixed{
    .name = "quantize_fixed",
    .inputs = 2,
    .type =
        [](const Node& node) {
          const TensorType& x = takes_counts(node) || takes_pixels(node) ? node.in(0) : float_input(node);
          node.require(node.in(1) == TensorType{Element::i32, {x.channels(), 4}} && node.integer("base") >= 0,
                       "its table does not match its input");
          node.require(node.type.quantization.scales.size() == 1, "needs one scale");
          return TensorType{Element::i8, x.shape, node.type.quantization};
        },
    .lower =
        [](const Node& node, Lowering& to) {
          const int rows = node.type.rows(), channels = node.type.channels(), base = node.integer("base");
          if (takes_counts(node))
            return to.call(KERNEL(ms_scale_counts)(to.in(0), rows, channels, to.in(1), base, to.out()));
          if (takes_pixels(node))
            return to.call(KERNEL(ms_scale_pixels)(to.in(0), rows, channels, to.in(1), base, to.out()));
          to.call_in_place(KERNEL(ms_scale_floats)(to.in(0), rows, channels, to.in(1), base, to.out()));
        },
    .traits = {.reach = Reach::same_row, .cost = CostClass::integer_on_float},
};

SignalExtent extent_of(const TensorType& type) {
  if (type.element == Element::f32) return {type.rows(), type.channels()};
  return {type.channels() - (type.element == Element::i16 ? MS_FIXED_HEADER : 1), type.rows()};
}

Value fixed_signal(const Value& x, const std::vector<float>& count_scales, std::vector<int> axes) {
  Node node{&kFixedSignal, {x}};
  if (!count_scales.empty()) node.inputs.push_back(constant(Tensor::of(count_scales), "count_scales"));
  if (!axes.empty()) node.attributes["axes"] = std::move(axes);
  return make(std::move(node));
}

Value compress_fixed(const Value& x) { return make({&kCompressFixed, {x}}); }

Value quantize_fixed(const Value& standardized, Quantization quantization) {
  const std::span<const float> means = standardized->inputs.at(1)->data->values<float>(),
                               gains = standardized->inputs.at(2)->data->values<float>();
  const double scale = quantization.scale(), limit = standardized->real("limit");
  const double low = std::max(-limit, (-128 - quantization.zero_point) * scale),
               high = std::min(limit, (127 - quantization.zero_point) * scale);
  std::vector<int32_t> table;
  for (size_t c = 0; c < means.size(); ++c) {
    std::ranges::copy(scaling_row(means[c], gains[c], low, high, (high - low) / scale),
                      std::back_inserter(table));
  }
  const auto base = static_cast<int>((low / scale + quantization.zero_point + 128.5) * kOneStep);
  const Value rows = constant(Tensor::of(table, {static_cast<int>(means.size()), 4}), "scaling_table");
  return make({&kQuantizeFixed,
               {standardized->inputs[0], rows},
               {{"base", base}},
               {.quantization = std::move(quantization)}});
}

}  // namespace motesmith::ops
