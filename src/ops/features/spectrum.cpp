#include <bit>
#include <cmath>
#include <numeric>

#include "ops/features/statistic.h"
#include "ops/signal/fourier.h"

namespace motesmith::ops {
namespace {

// Stores the values divided by `unit`, either as floats or with 15 fractional bits.
Tensor spectrum_table(const std::vector<double>& values, double unit, bool fixed) {
  std::vector<float> reals;
  std::vector<int16_t> fractions;
  for (const double value : values) {
    reals.push_back(static_cast<float>(value / unit));
    fractions.push_back(
        static_cast<int16_t>(std::clamp(std::round(value / unit * 32768), -32767.0, 32767.0)));
  }
  return fixed ? Tensor::of(fractions) : Tensor::of(reals);
}

TensorType spectrum_type(const Node& node) {
  const auto [length, channels] = extent_input(node);
  const int bins = transform_size(length) / 2 + 1;
  const Element element = node.in(0).element;
  node.require(
      length > 1 && node.in(1) == TensorType{element, {length}} && node.in(2) == TensorType{element, {bins}},
      "its tables do not match the signal");
  if (!is_fixed(node)) return floats({bins, channels});
  node.require(node.real("gain") > 0, "the gain must be positive");
  return {Element::i32, {channels, 1 + bins}};
}

void lower_spectrum(const Node& node, Lowering& to) {
  const auto [length, channels] = extent_of(node.in(0));
  const int size = transform_size(length);
  const Place scratch = to.scratch(floats({is_fixed(node) ? size + 2 : size}));
  to.call(is_fixed(node)
              ? KERNEL(ms_spectrum_fixed)(to.in(0), length, channels, to.in(1), to.in(2), size,
                                          node.real("gain"), scratch, to.out())
              : KERNEL(ms_spectrum)(to.in(0), length, channels, to.in(1), to.in(2), size, scratch, to.out()));
}

}  // namespace

// Its inputs are the spectrum's, and then the spectrum's gradient.
extern const Op kSpectrumGradient{
    .name = "spectrum_gradient",
    .inputs = 4,
    .type =
        [](const Node& node) {
          node.require(node.in(3) == spectrum_type(node), "needs the gradient of a spectrum");
          return signal_input(node);
        },
    .lower =
        [](const Node& node, Lowering& to) {
          const int length = node.type.rows(), size = transform_size(length);
          to.call(KERNEL(ms_spectrum_gradient)(to.in(0), length, node.type.channels(), to.in(1), to.in(2),
                                               size, to.in(3), to.scratch(floats({2 * (length + size)})),
                                               to.out()));
        },
    .work = [](const Node& node) { return int64_t{node.type.count()} * 4 * node.in(3).rows(); },
};

// The tables are inputs, so a stored program does not depend on the host's sine.
extern const Op kSpectrum{
    .name = "spectrum",
    .inputs = 3,
    .type = spectrum_type,
    .lower = lower_spectrum,
    .gradient =
        [](const Value& y, const Value& dy) {
          return Values{make({&kSpectrumGradient, {y->inputs[0], y->inputs[1], y->inputs[2], dy}})};
        },
    .work =
        [](const Node& node) {
          return int64_t{node.type.count()} * 4 * std::bit_width(1U * extent_of(node.type).length);
        },
};

extern const Op kBandSums{
    .name = "band_sums",
    .inputs = 1,
    .type =
        [](const Node& node) {
          const std::vector<int>& edges = node.list("edges");
          const auto [length, channels] = extent_input(node, Element::i32);
          node.require(edges.size() > 1 && std::ranges::is_sorted(edges) && edges.front() >= 0 &&
                           edges.back() <= length,
                       "the edges must rise within the rows");
          return floats({static_cast<int>(edges.size()) - 1, channels});
        },
    .lower =
        [](const Node& node, Lowering& to) {
          const Place edges = integer_table(to, node, "edges");
          const auto [length, channels] = extent_of(node.in(0));
          const int bands = node.type.rows();
          to.call(is_fixed(node)
                      ? KERNEL(ms_band_sums_fixed)(to.in(0), length, channels, edges, bands, to.out())
                      : KERNEL(ms_band_sums)(to.in(0), channels, edges, bands, to.out()));
        },
};

extern const Op kMaxPower{
    .name = "max_power",
    .inputs = 1,
    .type = value_per_channel<Element::i32>,
    .lower =
        [](const Node& node, Lowering& to) {
          const auto [length, channels] = extent_of(node.in(0));
          to.call(is_fixed(node) ? KERNEL(ms_max_power_fixed)(to.in(0), length, channels, to.out())
                                 : KERNEL(ms_maximum)(to.in(0), length, channels, to.out()));
        },
};

extern const Op kFundamental = STATISTIC(fundamental, i32, nullptr);
extern const Op kCentroid = STATISTIC(centroid, i32, nullptr);

Value spectrum(const Value& x) {
  const bool fixed = x->type.element != Element::f32;
  const int length = extent_of(x->type).length, size = transform_size(length);
  const std::vector<double> taper = hann_taper(length);
  const double power = std::inner_product(taper.begin(), taper.end(), taper.begin(), 0.0) * size;
  // A float taper includes the spectrum's scale, and a fixed-point one fills its 15 bits.
  Node node{&kSpectrum,
            {x, constant(spectrum_table(taper, fixed ? 2 : std::sqrt(power), fixed), "taper"),
             constant(spectrum_table(cosines(size), 1, fixed), "cosines")}};
  if (fixed) node.attributes["gain"] = static_cast<float>(0x1p-28 / power);
  return make(std::move(node));
}

Value max_power(const Value& spectrum) { return make({&kMaxPower, {spectrum}}); }

Value band_sums(const Value& x, std::vector<int> edges) {
  return make({&kBandSums, {x}, {{"edges", std::move(edges)}}});
}
Value fundamental(const Value& spectrum) { return make({&kFundamental, {spectrum}}); }
Value centroid(const Value& spectrum) { return make({&kCentroid, {spectrum}}); }

}  // namespace motesmith::ops
