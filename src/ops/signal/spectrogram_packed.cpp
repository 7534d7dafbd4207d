#include <bit>
#include <cmath>

#include "ops/define.h"
#include "ops/signal/fixed_bands.h"

extern "C" {
#include "runtime/signal/packed/ms_packed_bands.h"
}

namespace motesmith::ops {
namespace {

// The rest of 16 bits is room for rounding errors.
constexpr double kLargestPart = 32000;
constexpr int kMostHeadroom = 1 << 20;
constexpr double kPackedOne = MS_PACKED_ONE, kPackedRootHalf = MS_PACKED_ROOT_HALF;

TensorType log_bands_packed_type(const Node& node) {
  node.require(node.in(0).element == Element::i16, "needs 16-bit counts");
  node.require(node.integer("headroom") > 0 && node.integer("headroom") <= kMostHeadroom,
               "its headroom is out of range");
  return fixed_bands_type(node, 2);
}

std::vector<int32_t> packed_taper(std::span<const uint16_t> taper, int size) {
  const auto at = [&](int t) { return t < std::ssize(taper) ? taper[t] : 0; };
  std::vector<int32_t> words;
  for (const int pair : bit_reversed(size / 2))
    words.push_back(halves_to_word(at(2 * pair), at(2 * pair + 1)));
  return words;
}

std::vector<int16_t> pair_steps(int size) {
  const std::vector<int> pairs = bit_reversed(size / 8);
  std::vector<int16_t> steps(pairs.size());
  for (size_t i = 1; i < pairs.size(); ++i)
    steps[i - 1] = static_cast<int16_t>(4 * (pairs[i] - pairs[i - 1]));
  return steps;
}

void lower_log_bands_packed(const Node& node, Lowering& to) {
  const ms_framing_t framing = fixed_framing_of(node);
  const Place record = framing_record(to, framing),
              taper = to.table(
                  "taper", Tensor::of(packed_taper(node.inputs[1]->data->values<uint16_t>(), framing.size))),
              order = to.table("order", Tensor::of(pair_steps(framing.size))),
              twiddles = to.table("twiddles", Tensor::of(fixed_twiddles(node, TwiddleOrder::by_input,
                                                                        kPackedRootHalf / kPackedOne))),
              filters = to.table("filters", Tensor::of(band_filters(node))),
              scratch = to.scratch({Element::i32, {framing.size / 2 + 1}});
  const bool reads_in_place = framing.channels == 1 && framing.length % 2 == 0;
  const Place frame = reads_in_place ? scratch : to.scratch({Element::i16, {framing.length + 1}});
  const std::vector<int>& levels = node.list("levels");
  to.call(KERNEL(ms_log_bands_packed)(record, to.in(0), taper, order, twiddles, filters,
                                      node.integer("headroom"), levels[0], levels[1], frame, scratch,
                                      to.out()));
}

int64_t log_bands_packed_work(const Node& node) {
  const ms_framing_t framing = framing_of(node);
  const int64_t transform = int64_t{framing.size} * (std::bit_width(1U * framing.size) + 3) * 3 / 10;
  return int64_t{framing.frames} * framing.channels * (transform + 11 * framing.bands + 60);
}

// Returns the largest real or imaginary part of a transform of every `step`th pair of samples, for samples
// whose squares sum to 1.
double largest_part(std::span<const uint16_t> taper, size_t step) {
  std::vector<double> energies(step);
  for (size_t t = 0; t < taper.size(); t += 2)
    energies[t / 2 % step] += std::pow(std::max(taper[t], taper[std::min(t + 1, taper.size() - 1)]), 2.0);
  return std::sqrt(std::ranges::max(energies));
}

}  // namespace

extern const Op kLogBandsPacked{.name = "log_bands_packed",
                                .inputs = 3,
                                .type = log_bands_packed_type,
                                .lower = lower_log_bands_packed,
                                .work = log_bands_packed_work,
                                .traits = {.reach = Reach::frames}};

Value log_bands_packed(const Value& x, Framing framing, int bands, Spacing spacing, double rate_hz,
                       float floor) {
  Attributes attributes = framing_attributes(framing, bands, spacing, rate_hz);
  const Value taper = fixed_taper(framing.length);
  const std::span<const uint16_t> weights = taper->data->values<uint16_t>();
  const int size = fixed_transform_size(framing.length), groups = size / (size & MS_RADIX_2_SIZES ? 4 : 8);
  double scale = 1, largest = largest_part(weights, groups);
  for (int step = groups / 4; step > 0; step /= 4) {
    scale *= kPackedOne / 65536;
    largest = std::max(largest, scale * largest_part(weights, step));
  }
  scale *= kPackedRootHalf / 32768;
  largest = std::max(largest, scale * std::sqrt(taper_energy(taper)));
  attributes["headroom"] =
      static_cast<int>(std::ceil(std::ldexp(std::pow(largest / (2 * kLargestPart), 2), MS_HEADROOM_BITS)));
  const double gain = std::pow(2 / (32768 * scale), 2) / taper_energy(taper);
  attributes["levels"] = std::vector{level_of(floor), level_of(gain / floor)};
  return make(
      {&kLogBandsPacked, {x, taper, fixed_cosines(framing.length, MS_PACKED_ONE)}, std::move(attributes)});
}

}  // namespace motesmith::ops
