#include "ops/signal/framing.h"

#include "ops/signal/fourier.h"

namespace motesmith::ops {
namespace {

constexpr int kBin = BandSide::kBin, kMostBands = 1 << 16;
// The longest frame keeps its edges inside 32 bits.
constexpr int kMostFrameRows = (1U << 31) / kBin;

std::vector<int> band_edges(int bands, Spacing spacing, double rate_hz, int size) {
  // The mel scale is log(1 + hz / 700), times a factor that even spacing does not depend on.
  const double low_mel = std::log1p(std::min(20.0, rate_hz / 200) / 700),
               high_mel = std::log1p(rate_hz / 1400);
  std::vector<int> edges;
  for (int i = 0; i < bands + 2; ++i) {
    const double share = i / (bands + 1.0), mel_hz = 700 * std::expm1(std::lerp(low_mel, high_mel, share));
    const double bin = size * std::min(0.5, spacing == Spacing::mel ? mel_hz / rate_hz : share / 2);
    edges.push_back(static_cast<int>(std::lround(bin * kBin)));
  }
  return edges;
}

// The side's first bin is `distance` from the peak. Only bins strictly inside the triangle count.
BandSide band_side(int distance, int width) {
  width = std::max(width, kBin);
  const int bins = (width - distance + kBin - 1) / kBin;
  return {.bins = bins, .foot = width - distance - (bins - 1) * kBin, .width = width};
}

}  // namespace

Attributes framing_attributes(Framing framing, int bands, Spacing spacing, double rate_hz) {
  if (framing.length < 2 || framing.length > kMostFrameRows || bands < 1 || bands > kMostBands)
    throw GraphError("log_bands: needs a band, and a frame of from 2 rows to all of them");
  if (spacing == Spacing::mel && !(rate_hz > 0 && std::isfinite(rate_hz)))
    throw GraphError("log_bands: mel bands need a sample rate");
  return {{"length", framing.length},
          {"step", framing.step},
          {"edges", band_edges(bands, spacing, rate_hz, transform_size(framing.length))}};
}

ms_framing_t framing_of(const Node& node) {
  const int length = node.integer("length"), step = node.integer("step");
  node.require(node.in(0).shape.size() == 2, "needs a signal of [time, channels]");
  node.require(length > 1 && length <= std::min(node.in(0).rows(), kMostFrameRows) && step > 0,
               "a frame has from 2 rows to all of them, and moves forward");
  const std::vector<int>& edges = node.list("edges");
  const int size = transform_size(length), channels = node.in(0).channels();
  node.require(edges.size() > 2 && std::ranges::is_sorted(edges) && edges.front() >= 0 &&
                   edges.back() <= size / 2 * kBin,
               "the edges must rise within the transform's rows");
  node.require(channels * (std::ssize(edges) - 2) <= INT32_MAX, "has too many bands");
  return {.frames = (node.in(0).rows() - length) / step + 1,
          .length = length,
          .step = step,
          .channels = channels,
          .size = size,
          .bands = static_cast<int>(edges.size()) - 2};
}

Place framing_record(Lowering& to, const ms_framing_t& framing) {
  return to.record("framing", "ms_framing_t", framing,
                   {"frames", "length", "step", "channels", "size", "bands"});
}

std::vector<Band> bands_of(const Node& node) {
  const std::vector<int>& edges = node.list("edges");
  std::vector<Band> bands;
  for (size_t b = 1; b + 1 < edges.size(); ++b) {
    const int offset = edges[b] % kBin;
    bands.push_back({.peak = edges[b] / kBin,
                     .below = band_side(offset, edges[b] - edges[b - 1]),
                     .above = band_side(kBin - offset, edges[b + 1] - edges[b])});
  }
  return bands;
}

std::vector<int> bit_reversed(int count) {
  std::vector<int> numbers(count);
  for (int i = 1; i < count; ++i) numbers[i] = (numbers[i / 2] + i % 2 * count) / 2;
  return numbers;
}

}  // namespace motesmith::ops
