#include <numeric>

#include "ops/define.h"
#include "ops/signal/fourier.h"
#include "ops/signal/framing.h"

extern "C" {
#include "runtime/signal/fixed/ms_fixed_front_ends.h"
}

namespace motesmith::ops {
namespace {

// The longest frame keeps the kernel's sums inside 32 bits, and its offsets inside 16.
constexpr int kLongestFixedFrame = 8192, kSmallestFixedTransform = 8;
constexpr int kTaperPeak = 32767, kBandWeightSum = 65535;
constexpr int kLargestLevel = 400 << MS_LEVEL_BITS;
static_assert(kLogBandStep * (1 << MS_BAND_BITS) == 1);

int fixed_transform_size(int length) { return std::max(transform_size(length), kSmallestFixedTransform); }

// The inputs are the signal, each channel's offset, the taper and half a turn of cosines.
TensorType log_bands_fixed_type(const Node& node) {
  const Element element = node.in(0).element;
  if (element != Element::i16) float_input(node);
  const ms_framing_t framing = framing_of(node);
  node.require(framing.length <= kLongestFixedFrame, "a frame has at most 8192 rows");
  node.require(node.inputs[1]->data && node.in(1) == TensorType{element, {framing.channels}},
               "needs a constant offset for each channel");
  node.require(node.inputs[2]->data && node.in(2) == TensorType{Element::u16, {framing.length}} &&
                   std::ranges::max(node.inputs[2]->data->values<uint16_t>()) <= kTaperPeak &&
                   node.inputs[3]->data &&
                   node.in(3) == TensorType{Element::i16, {fixed_transform_size(framing.length) / 2 + 1}},
               "its tables do not match the frames");
  const std::vector<int>& levels = node.list("levels");
  node.require(std::ssize(levels) == 1 + framing.channels && std::ranges::min(levels) >= -kLargestLevel &&
                   std::ranges::max(levels) <= kLargestLevel,
               "needs the floor's level, and one for each channel");
  return {Element::i16, {framing.frames, framing.channels * framing.bands}};
}

std::vector<int32_t> fixed_twiddles(std::span<const int16_t> half_turn, int size) {
  std::vector<int32_t> twiddles;
  const auto add = [&](int k) {
    const int cosine = half_turn[std::min(k, size - k)], sine = half_turn[std::abs(size / 4 - k)];
    twiddles.push_back(sine * 65536 + static_cast<uint16_t>(cosine));
  };
  for (int count = size & MS_RADIX_2_SIZES ? 2 : 4; 8 * count <= size; count *= 4) {
    for (int j = 0; j < count; ++j) {
      for (const int multiple : {3, 1, 2}) add(multiple * j * (size / (4 * count)));
    }
  }
  for (int k = 0; k <= size / 4; ++k) add(k);
  return twiddles;
}

// A transform that is padded to the smallest size has `spread` bins for each bin of the bands.
std::vector<uint16_t> band_filters(const std::vector<Band>& bands, int spread) {
  std::vector<uint16_t> filters;
  for (const auto& [peak, below, above] : bands) {
    const auto weight = [](const BandSide& side, int from_foot) {
      return static_cast<double>(side.foot + from_foot * BandSide::kBin) / side.width;
    };
    std::vector<double> weights((below.bins + above.bins - 1) * spread + 1);
    for (int i = 0; i < below.bins; ++i) weights[i * spread] = weight(below, i);
    for (int i = 0; i < above.bins; ++i) weights[weights.size() - 1 - i * spread] = weight(above, i);
    filters.push_back((peak + 1 - below.bins) * spread);
    filters.push_back(weights.size());
    // Rounding the running sums keeps the total exact.
    std::partial_sum(weights.begin(), weights.end(), weights.begin());
    int64_t given = 0;
    for (const double sum : weights) {
      const int64_t due = std::lround(sum / weights.back() * kBandWeightSum);
      filters.push_back(due - std::exchange(given, due));
    }
  }
  return filters;
}

void lower_log_bands_fixed(const Node& node, Lowering& to) {
  ms_framing_t framing = framing_of(node);
  const int size = fixed_transform_size(framing.length), spread = size / std::exchange(framing.size, size);
  std::vector<uint16_t> offsets;
  for (const int group : bit_reversed(size / 8)) offsets.push_back(group * 8 * sizeof(int32_t));
  const Place record = framing_record(to, framing), order = to.table("order", Tensor::of(offsets)),
              twiddles = to.table("twiddles",
                                  Tensor::of(fixed_twiddles(node.inputs[3]->data->values<int16_t>(), size))),
              filters = to.table("filters", Tensor::of(band_filters(bands_of(node), spread))),
              levels = integer_table(to, node, "levels"), scratch = to.scratch({Element::i32, {size + 2}});
  const bool has_counts = node.in(0).element == Element::i16;
  const bool reads_in_place =
      has_counts && std::ranges::all_of(node.inputs[1]->data->values<int16_t>(), std::logical_not());
  const Place frame = reads_in_place ? scratch : to.scratch({Element::i16, {framing.length}});
  const auto call = [&](const auto& kernel) {
    return kernel(record, to.in(0), to.in(1), to.in(2), order, twiddles, filters, levels, frame, scratch,
                  to.out());
  };
  to.call(has_counts ? call(KERNEL(ms_log_bands_fixed_counts)) : call(KERNEL(ms_log_bands_fixed)));
}

// The cost model prices work on floats six times as high as work on counts.
int64_t log_bands_fixed_work(const Node& node) {
  const ms_framing_t framing = framing_of(node);
  const int64_t frame =
      int64_t{framing.size} * (std::bit_width(1U * framing.size) + 4) * 3 / 5 + 15 * framing.bands + 60;
  return int64_t{framing.frames} * framing.channels *
         (node.in(0).element == Element::i16 ? frame : frame / 6 + framing.length);
}

Value channel_offsets(const TensorType& x, const BandInput& input) {
  std::vector<float> offsets = input.offsets;
  offsets.resize(x.channels());
  if (input.count_scales.empty()) return constant(Tensor::of(offsets), "offsets");
  std::vector<int16_t> counts;
  for (const float scale : input.count_scales) {
    const float count = std::clamp<float>(offsets.at(counts.size()) / scale, INT16_MIN, INT16_MAX);
    counts.push_back(static_cast<int16_t>(std::lround(count)));
  }
  return constant(Tensor::of(counts), "offsets");
}

}  // namespace

// Tables and levels are stored, so a program does not depend on the host's sine and logarithm.
extern const Op kLogBandsFixed{.name = "log_bands_fixed",
                               .inputs = 4,
                               .type = log_bands_fixed_type,
                               .lower = lower_log_bands_fixed,
                               .work = log_bands_fixed_work,
                               .traits = {.reach = Reach::frames, .cost = CostClass::integer_on_float}};

Value log_bands_fixed(const Value& x, const BandInput& input, Framing framing, int bands, Spacing spacing,
                      double rate_hz, float floor) {
  Attributes attributes = framing_attributes(framing, bands, spacing, rate_hz);
  if (!(floor > 0 && std::isnormal(floor))) throw GraphError("log_bands: the floor must be positive");
  std::vector<uint16_t> taper;
  double energy = 0;
  for (const double value : hann_taper(framing.length))
    energy += std::pow(taper.emplace_back(std::lround(value / 2 * kTaperPeak)) / 32768.0, 2);
  std::vector<int16_t> half_turn;
  for (const double cosine : cosines(fixed_transform_size(framing.length)))
    half_turn.push_back(static_cast<int16_t>(std::lround(std::ldexp(cosine, MS_TWIDDLE_BITS))));

  const auto level = [](double power) {
    return static_cast<int>(std::lround(std::ldexp(std::log(power), MS_LEVEL_BITS)));
  };
  std::vector<int> levels{level(floor)};
  for (int c = 0; c < x->type.channels(); ++c)
    levels.push_back(
        level(std::pow(input.count_scales.empty() ? 1 : input.count_scales.at(c), 2.0) / energy / floor));
  attributes["levels"] = std::move(levels);
  return make({&kLogBandsFixed,
               {x, channel_offsets(x->type, input), constant(Tensor::of(taper), "frame_taper"),
                constant(Tensor::of(half_turn), "frame_cosines")},
               std::move(attributes)});
}

}  // namespace motesmith::ops
