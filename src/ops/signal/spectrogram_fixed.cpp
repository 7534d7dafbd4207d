#include <bit>
#include <cmath>

#include "ops/define.h"
#include "ops/signal/fixed_bands.h"

extern "C" {
#include "runtime/signal/fixed/ms_fixed_front_ends.h"
}

namespace motesmith::ops {
namespace {

// The inputs are the signal, each channel's offset, the taper and the cosines.
TensorType log_bands_fixed_type(const Node& node) {
  const Element element = node.in(0).element;
  if (element != Element::i16) float_input(node);
  const int channels = framing_of(node).channels;
  node.require(node.inputs[1]->data && node.in(1) == TensorType{element, {channels}},
               "needs a constant offset for each channel");
  return fixed_bands_type(node, 1 + channels);
}

void lower_log_bands_fixed(const Node& node, Lowering& to) {
  const ms_framing_t framing = fixed_framing_of(node);
  std::vector<uint16_t> offsets;
  for (const int group : bit_reversed(framing.size / 8)) offsets.push_back(sizeof(int32_t) * 8 * group);
  const Place record = framing_record(to, framing), order = to.table("order", Tensor::of(offsets)),
              twiddles =
                  to.table("twiddles", Tensor::of(fixed_twiddles(node, TwiddleOrder::by_butterfly, 1))),
              filters = to.table("filters", Tensor::of(band_filters(node))),
              levels = integer_table(to, node, "levels"),
              scratch = to.scratch({Element::i32, {framing.size + 2}});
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
      int64_t{framing.size} * (std::bit_width(1U * framing.size) + 4) * 3 / 5 + 20 * framing.bands + 60;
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
  const Value taper = fixed_taper(framing.length);
  const double gain = 0x1p30 / taper_energy(taper);
  std::vector<int> levels{level_of(floor)};
  for (int c = 0; c < x->type.channels(); ++c) {
    const double scale = input.count_scales.empty() ? 1 : input.count_scales.at(c);
    levels.push_back(level_of(scale * scale * gain / floor));
  }
  attributes["levels"] = std::move(levels);
  return make(
      {&kLogBandsFixed,
       {x, channel_offsets(x->type, input), taper, fixed_cosines(framing.length, 1 << MS_TWIDDLE_BITS)},
       std::move(attributes)});
}

}  // namespace motesmith::ops
