#include "ops/signal/fixed_bands.h"

#include <array>
#include <numeric>

#include "ops/ops.h"
#include "ops/signal/fourier.h"

extern "C" {
#include "runtime/signal/fixed/ms_fixed_front_ends.h"
}

namespace motesmith::ops {
namespace {

// The longest frame keeps the kernels' sums inside 32 bits, and their offsets inside 16.
constexpr int kLongestFixedFrame = 8192, kSmallestFixedTransform = 8;
constexpr int kBandWeightSum = 65535, kLargestLevel = 400 << MS_LEVEL_BITS;
static_assert(kLogBandStep * (1 << MS_BAND_BITS) == 1);

}  // namespace

int fixed_transform_size(int length) { return std::max(transform_size(length), kSmallestFixedTransform); }

ms_framing_t fixed_framing_of(const Node& node) {
  ms_framing_t framing = framing_of(node);
  framing.size = fixed_transform_size(framing.length);
  return framing;
}

TensorType fixed_bands_type(const Node& node, int levels) {
  const ms_framing_t framing = fixed_framing_of(node);
  node.require(framing.length <= kLongestFixedFrame, "a frame has at most 8192 rows");
  const Value &taper = node.inputs.end()[-2], &half_turn = node.inputs.back();
  node.require(taper->data && taper->type == TensorType{Element::u16, {framing.length}} &&
                   std::ranges::max(taper->data->values<uint16_t>()) <= kTaperPeak && half_turn->data &&
                   half_turn->type == TensorType{Element::i16, {framing.size / 2 + 1}},
               "its tables do not match the frames");
  const std::vector<int>& given = node.list("levels");
  node.require(std::ssize(given) == levels && std::ranges::min(given) >= -kLargestLevel &&
                   std::ranges::max(given) <= kLargestLevel,
               "needs the levels of the floor and of the gain");
  return {Element::i16, {framing.frames, framing.channels * framing.bands}};
}

Value fixed_taper(int length) {
  std::vector<uint16_t> taper;
  for (const double value : hann_taper(length)) taper.push_back(std::lround(value / 2 * kTaperPeak));
  return constant(Tensor::of(taper), "frame_taper");
}

Value fixed_cosines(int length, int magnitude) {
  std::vector<int16_t> half_turn;
  for (const double cosine : cosines(fixed_transform_size(length)))
    half_turn.push_back(static_cast<int16_t>(std::lround(cosine * magnitude)));
  return constant(Tensor::of(half_turn), "frame_cosines");
}

double taper_energy(const Value& taper) {
  double energy = 0;
  for (const double value : taper->data->values<uint16_t>()) energy += value * value;
  return energy;
}

int level_of(double power) {
  if (!(power > 0 && std::isnormal(power)))
    throw GraphError("log_bands: the floor and the scales must be positive");
  return static_cast<int>(std::lround(std::ldexp(std::log(power), MS_LEVEL_BITS)));
}

std::vector<int32_t> fixed_twiddles(const Node& node, TwiddleOrder order, double last_factor) {
  const std::span<const int16_t> half_turn = node.inputs.back()->data->values<int16_t>();
  const int size = fixed_framing_of(node).size;
  std::vector<int32_t> twiddles;
  const auto add = [&](int k, double factor) {
    const auto cosine = [&](int at) { return static_cast<int>(std::lround(half_turn[at] * factor)); };
    twiddles.push_back(halves_to_word(cosine(std::min(k, size - k)), cosine(std::abs(size / 4 - k))));
  };
  for (int count = size & MS_RADIX_2_SIZES ? 2 : 4; 8 * count <= size; count *= 4) {
    for (int i = 0; i < 3 * count; ++i) {
      const auto [butterfly, input] =
          order == TwiddleOrder::by_butterfly ? std::pair(i / 3, i % 3) : std::pair(i % count, i / count);
      add(std::array{3, 1, 2}[input] * butterfly * (size / (4 * count)), 1);
    }
  }
  for (int k = 0; k <= size / 4; ++k) add(k, last_factor);
  return twiddles;
}

std::vector<uint16_t> band_filters(const Node& node) {
  // A transform that is padded to the smallest size has several bins for each bin of the bands.
  const int spread = fixed_framing_of(node).size / framing_of(node).size;
  std::vector<uint16_t> filters;
  for (const auto& [peak, below, above] : bands_of(node)) {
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

}  // namespace motesmith::ops
