#include "train/augment/synthetic_anomalies.h"

#include <algorithm>
#include <set>

#include "train/scaling/distribution.h"

namespace motesmith {
namespace {

// Anomalies are sized in standard deviations, from what few models notice to what most do.
constexpr double kFaintest = 0.3, kPlainest = 2;

// A longer window shows a fainter fault, so its faults are smaller. It may also hold a machine's knocks.
constexpr int kLongWindow = 256;

// A window that is this much wider than it is long holds levels, such as a spectrum's bands, and no waves. A
// fault outlasts it, and moves those levels.
constexpr int kChannelsForEachLevelRow = 8;

enum Fault { kOffsetFault, kGainFault, kToneFault, kNoiseFault, kBurstFault, kKnockFault, kFaultKinds };

// One resonance is struck again and again, as by a damaged bearing.
double knock_at(int t, int period, double turn) {
  const int since = t % period;
  return 4 * std::exp(-8.0 * since / period) * std::sin(turn * since);
}

}  // namespace

SyntheticAnomalies::SyntheticAnomalies(const Dataset& data, std::span<const Window> windows)
    : standard_deviations_(data.channels.size()) {
  std::set<int> segments;
  for (const Window& window : windows) segments.insert(window.segment);
  for (size_t c = 0; c < standard_deviations_.size(); ++c) {
    std::vector<float> readings;
    for (const int index : segments) {
      for (int row = 0; row < data.segments[index].rows; ++row)
        readings.push_back(data.row(data.segments[index], row)[c]);
    }
    standard_deviations_[c] = distribution_of(readings).standard_deviation;
  }
}

void SyntheticAnomalies::add(float* window, int length, Random& random) const {
  const auto channels = static_cast<int>(standard_deviations_.size());
  const int count = random.between(1, (channels + 3) / 4), first = random.between(0, channels - count);
  const bool has_levels = length == 1 || channels >= kChannelsForEachLevelRow * length;
  const int fault =
      has_levels ? kOffsetFault : random.below(length < kLongWindow ? kKnockFault : kFaultKinds);
  const double faintness = std::pow(std::min(1.0 * kLongWindow / length, 1.0), 0.25);
  const double size = faintness * kFaintest * std::pow(kPlainest / kFaintest, random.uniform());
  const double sign = random.below(2) == 0 ? -1 : 1, turn = random.uniform(0, std::numbers::pi);
  const int burst = random.below(length), burst_end = burst + (length + 15) / 16;
  for (int c = first; c < first + count; ++c) {
    double mean = 0;
    for (int t = 0; t < length; ++t) mean += double{window[t * channels + c]} / length;
    const double step = sign * size * standard_deviations_[c];
    for (int t = 0; t < length; ++t) {
      float& value = window[t * channels + c];
      const double change = fault == kOffsetFault  ? step
                            : fault == kGainFault  ? size * (value - mean)
                            : fault == kToneFault  ? step * std::cos(turn * t)
                            : fault == kNoiseFault ? step * random.normal()
                            : fault == kKnockFault ? step * knock_at(t, 16 + burst / 8, turn)
                                                   : (t >= burst && t < burst_end ? 3 * step : 0);
      value += static_cast<float>(change);
    }
  }
}

}  // namespace motesmith
