#include <numeric>

#include "ops/define.h"
#include "ops/signal/fourier.h"
#include "ops/signal/framing.h"

extern "C" {
#include "runtime/signal/ms_front_ends.h"
}

namespace motesmith::ops {
namespace {

Value float_table(const std::vector<double>& values, std::string name) {
  return constant(Tensor::of(std::vector<float>(values.begin(), values.end())), std::move(name));
}

TensorType log_bands_type(const Node& node) {
  if (node.in(0).element != Element::i16) float_input(node);
  const ms_framing_t framing = framing_of(node);
  node.require(node.inputs[1]->data && node.in(1) == floats({framing.length / 2 + 1}) &&
                   node.in(2) == floats({framing.size / 2 + 1}),
               "its tables do not match the frames");
  node.require(std::isnormal(node.real("floor")) && node.real("floor") > 0, "the floor must be positive");
  return floats({framing.frames, framing.channels * framing.bands});
}

// The node stores the first half of its taper.
std::vector<float> ordered_taper(const Node& node, const ms_framing_t& framing) {
  const std::span<const float> half = node.inputs[1]->data->values<float>();
  std::vector<float> taper;
  for (const int pair : bit_reversed(framing.size / 2)) {
    for (const int row : {2 * pair, 2 * pair + 1})
      taper.push_back(row < framing.length ? half[std::min(row, framing.length - row)] : 0);
  }
  return taper;
}

std::vector<uint16_t> sample_order(const ms_framing_t& framing) {
  const std::vector<int> order = bit_reversed(std::max(framing.size / 8, 1));
  return {order.begin(), order.end()};
}

// Stored programs depend on how each of these steps rounds.
std::vector<float> band_shapes(const std::vector<Band>& bands) {
  std::vector<float> shapes;
  for (const Band& band : bands) {
    float total = 0;
    for (const BandSide& side : {band.below, band.above}) {
      const float slope = BandSide::kBin / static_cast<float>(side.width),
                  bins = static_cast<float>(side.bins);
      const float foot = static_cast<float>(side.foot) / BandSide::kBin;
      // No compiler can fuse a volatile product with the sum.
      const volatile float weight = slope * bins * (foot + 0.5F * (bins - 1));
      total += weight;
      shapes.insert(shapes.end(), {slope, foot});
    }
    shapes.push_back(total);
  }
  return shapes;
}

std::vector<int32_t> band_spans(const std::vector<Band>& bands) {
  std::vector<int32_t> spans;
  for (const Band& band : bands) spans.insert(spans.end(), {band.peak, band.below.bins, band.above.bins});
  return spans;
}

void lower_log_bands(const Node& node, Lowering& to) {
  const ms_framing_t framing = framing_of(node);
  const Place record = framing_record(to, framing),
              taper = to.table("taper", Tensor::of(ordered_taper(node, framing))),
              order = to.table("order", Tensor::of(sample_order(framing))),
              spans = to.table("spans", Tensor::of(band_spans(bands_of(node)))),
              shapes = to.table("shapes", Tensor::of(band_shapes(bands_of(node)))),
              scratch = to.scratch(floats({framing.size + 2}));
  const auto call = [&](const auto& kernel) {
    return kernel(record, to.in(0), taper, order, to.in(2), spans, shapes, node.real("floor"), scratch,
                  to.out());
  };
  to.call(node.in(0).element == Element::i16 ? call(KERNEL(ms_log_bands_counts))
                                             : call(KERNEL(ms_log_bands)));
}

// The trainer's general step hides a node's constants, which the tables are made from.
Forward log_bands_forward(const Node& node) {
  const ms_framing_t framing = framing_of(node);
  const auto run = [framing, taper = ordered_taper(node, framing), order = sample_order(framing),
                    spans = band_spans(bands_of(node)), shapes = band_shapes(bands_of(node)),
                    floor = node.real("floor")](const Batch& batch) {
    ms_log_bands(&framing, batch.in[0], taper.data(), order.data(), batch.in[2], spans.data(), shapes.data(),
                 floor, batch.scratch, batch.out);
  };
  return {.run = run, .shared_inputs = ~0U, .scratch_floats = framing.size + 2};
}

int64_t log_bands_work(const Node& node) {
  const ms_framing_t framing = framing_of(node);
  const int64_t transform = int64_t{framing.size} * (std::bit_width(1U * framing.size) + 2) / 2;
  return int64_t{framing.frames} * framing.channels * (transform + 14 * framing.bands + 120);
}

}  // namespace

// Tables are inputs, so a stored program does not depend on the host's sine and logarithm.
extern const Op kLogBands{.name = "log_bands",
                          .inputs = 3,
                          .type = log_bands_type,
                          .lower = lower_log_bands,
                          .forward = log_bands_forward,
                          .work = log_bands_work,
                          .traits = {.reach = Reach::frames}};

Value log_bands(const Value& x, Framing framing, int bands, Spacing spacing, double rate_hz, float floor) {
  Attributes attributes = framing_attributes(framing, bands, spacing, rate_hz);
  attributes["floor"] = floor;
  std::vector<double> taper = hann_taper(framing.length);
  // The transform's powers are doubled.
  const double norm = std::sqrt(2 * std::inner_product(taper.begin(), taper.end(), taper.begin(), 0.0));
  taper.resize(framing.length / 2 + 1);
  for (double& value : taper) value /= norm;
  return make({&kLogBands,
               {x, float_table(taper, "frame_taper"),
                float_table(cosines(transform_size(framing.length)), "frame_cosines")},
               std::move(attributes)});
}

}  // namespace motesmith::ops
