#include <numeric>

#include "ops/define.h"
#include "ops/signal/fourier.h"
#include "ops/signal/signal_ops.h"

extern "C" {
#include "runtime/signal/ms_front_ends.h"
}

namespace motesmith::ops {
namespace {

// The longest frame keeps its edges inside 32 bits.
constexpr int kMostBands = 1 << 16, kLongestFrame = 1 << (31 - MS_EDGE_BITS);

Value float_table(const std::vector<double>& values, std::string name) {
  return constant(Tensor::of(std::vector<float>(values.begin(), values.end())), std::move(name));
}

ms_framing_t framing_of(const Node& node) {
  const int length = node.integer("length"), step = node.integer("step");
  node.require(node.in(0).shape.size() == 2, "needs a signal of [time, channels]");
  node.require(length > 1 && length <= std::min(node.in(0).rows(), kLongestFrame) && step > 0,
               "a frame has from 2 rows to all of them, and moves forward");
  return {.frames = (node.in(0).rows() - length) / step + 1,
          .length = length,
          .step = step,
          .channels = node.in(0).channels(),
          .size = transform_size(length),
          .bands = static_cast<int>(node.list("edges").size()) - 2};
}

TensorType log_bands_type(const Node& node) {
  if (node.in(0).element != Element::i16) float_input(node);
  const ms_framing_t framing = framing_of(node);
  const int last_row = framing.size / 2;
  node.require(node.in(1) == floats({framing.length / 2 + 1}) && node.in(2) == floats({last_row + 1}),
               "its tables do not match the frames");
  const std::vector<int>& edges = node.list("edges");
  node.require(edges.size() > 2 && std::ranges::is_sorted(edges) && edges.front() >= 0 &&
                   edges.back() <= last_row << MS_EDGE_BITS,
               "the edges must rise within the transform's rows");
  node.require(std::isnormal(node.real("floor")) && node.real("floor") > 0, "the floor must be positive");
  node.require(int64_t{framing.channels} * framing.bands <= INT32_MAX, "has too many bands");
  return floats({framing.frames, framing.channels * framing.bands});
}

void lower_log_bands(const Node& node, Lowering& to) {
  const ms_framing_t framing = framing_of(node);
  const Place record = to.record("framing", "ms_framing_t", framing,
                                 {"frames", "length", "step", "channels", "size", "bands"});
  const Place edges = integer_table(to, node, "edges");
  const Place scratch = to.scratch(floats({framing.size + 1}));
  const auto call = [&](const auto& kernel) {
    return kernel(record, to.in(0), to.in(1), to.in(2), edges, node.real("floor"), scratch, to.out());
  };
  to.call(node.in(0).element == Element::i16 ? call(KERNEL(ms_log_bands_counts))
                                             : call(KERNEL(ms_log_bands)));
}

int64_t log_bands_work(const Node& node) {
  const ms_framing_t framing = framing_of(node);
  const int64_t transform = int64_t{framing.size} * (std::bit_width(1U * framing.size) + 6);
  return int64_t{framing.frames} * framing.channels * (transform + 30 * framing.bands);
}

std::vector<int> band_edges(int bands, Spacing spacing, double rate_hz, int size) {
  // The mel scale is log(1 + hz / 700), times a factor that even spacing does not depend on.
  const double low_mel = std::log1p(std::min(20.0, rate_hz / 200) / 700),
               high_mel = std::log1p(rate_hz / 1400);
  std::vector<int> edges;
  for (int i = 0; i < bands + 2; ++i) {
    const double share = i / (bands + 1.0), mel_hz = 700 * std::expm1(std::lerp(low_mel, high_mel, share));
    const double row = size * std::min(0.5, spacing == Spacing::mel ? mel_hz / rate_hz : share / 2);
    edges.push_back(static_cast<int>(std::lround(std::ldexp(row, MS_EDGE_BITS))));
  }
  return edges;
}

int cepstrum_bands(const Node& node) { return node.in(1).count() / 4; }

TensorType cepstrum_type(const Node& node) {
  const int bands = cepstrum_bands(node), coefficients = node.integer("coefficients");
  const TensorType& x = signal_input(node);
  node.require(bands > 0 && node.in(1) == floats({4 * bands}) && x.channels() % bands == 0,
               "a row must hold whole sets of bands");
  node.require(coefficients > 0 && coefficients <= bands, "has from one coefficient to one for each band");
  return floats({x.rows(), x.channels() / bands * coefficients});
}

}  // namespace

// Tables are inputs, so a stored program does not depend on the host's sine and logarithm.
extern const Op kLogBands{.name = "log_bands",
                          .inputs = 3,
                          .type = log_bands_type,
                          .lower = lower_log_bands,
                          .work = log_bands_work,
                          .traits = {.reach = Reach::frames}};

// A dense layer would do, but its matrix and kernel take three times the flash.
extern const Op kCepstrum{
    .name = "cepstrum",
    .inputs = 2,
    .type = cepstrum_type,
    .lower =
        [](const Node& node, Lowering& to) {
          const int bands = cepstrum_bands(node);
          to.call(KERNEL(ms_cepstrum)(to.in(0), node.in(0).count() / bands, bands, to.in(1),
                                      node.integer("coefficients"), to.out()));
        },
    .work = [](const Node& node) { return int64_t{node.type.count()} * cepstrum_bands(node); },
    .traits = {.reach = Reach::same_row},
};

Value log_bands(const Value& x, Framing framing, int bands, Spacing spacing, double rate_hz, float floor) {
  if (framing.length < 2 || framing.length > kLongestFrame || bands < 1 || bands > kMostBands)
    throw GraphError("log_bands: needs a band, and a frame of from 2 rows to all of them");
  if (spacing == Spacing::mel && !(rate_hz > 0 && std::isfinite(rate_hz)))
    throw GraphError("log_bands: mel bands need a sample rate");
  std::vector<double> taper = hann_taper(framing.length);
  // The transform's powers are doubled.
  const double norm = std::sqrt(2 * std::inner_product(taper.begin(), taper.end(), taper.begin(), 0.0));
  taper.resize(framing.length / 2 + 1);
  for (double& value : taper) value /= norm;
  const int size = transform_size(framing.length);
  return make({&kLogBands,
               {x, float_table(taper, "frame_taper"), float_table(cosines(size), "frame_cosines")},
               {{"length", framing.length},
                {"step", framing.step},
                {"floor", floor},
                {"edges", band_edges(bands, spacing, rate_hz, size)}}});
}

Value cepstrum(const Value& log_bands, int bands, int coefficients) {
  if (bands < 1 || bands > kMostBands) throw GraphError("cepstrum: needs a band");
  std::vector<double> turn = cosines(4 * bands);
  for (int k = 2 * bands - 1; k > 0; --k) turn.push_back(turn[k]);
  for (double& value : turn) value *= std::sqrt(2.0 / bands);
  return make(
      {&kCepstrum, {log_bands, float_table(turn, "cepstrum_cosines")}, {{"coefficients", coefficients}}});
}

}  // namespace motesmith::ops
