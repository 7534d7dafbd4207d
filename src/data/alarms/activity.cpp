#include "data/alarms/activity.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "base/statistics.h"

namespace motesmith {
namespace {

constexpr double kSoundFrameS = 0.02, kMotionFrameS = 0.1;
// A frame is active above this share of the peak's power. A word's consonants are far weaker than its vowels.
constexpr double kSoundShare = 0.002, kMotionShare = 0.1;
// It must also be this many times the quiet frames' power, and the peak must be this many times.
constexpr double kAboveQuiet = 4, kLeastContrast = 10;
// Shorter pauses lie within one burst, as those between the words of a phrase do.
constexpr double kLongestPauseS = 0.4;
// A burst with less than the first share of the strongest's energy is a click, and is not joined to its
// neighbours. One with less than the second is dropped after the joining.
constexpr double kClickShare = 0.01, kWeakShare = 0.1;

void drop_weak(std::vector<Burst>& bursts, double share) {
  const double strongest = std::ranges::max(bursts, {}, &Burst::energy).energy;
  std::erase_if(bursts, [&](const Burst& burst) { return burst.energy < share * strongest; });
}

// Adds a burst, or joins it to the last one if at most `pause` frames lie between them.
void add_burst(std::vector<Burst>& bursts, const Burst& next, int pause) {
  if (bursts.empty() || next.first - bursts.back().end > pause) return bursts.push_back(next);
  Burst& last = bursts.back();
  last.end = next.end;
  last.energy += next.energy;
  if (next.peak_power > last.peak_power) {
    last.peak = next.peak;
    last.peak_power = next.peak_power;
  }
}

}  // namespace

float standard_deviation(const Dataset& data, const Segment& segment) {
  const std::span values(data.row(segment, 0), data.row(segment, segment.rows));
  double sum = 0, squares = 0;
  for (const float value : values) {
    sum += value;
    squares += double{value} * value;
  }
  const double count = std::max(static_cast<double>(values.size()), 1.0);
  return static_cast<float>(std::sqrt(std::max(squares / count - std::pow(sum / count, 2), 0.0)));
}

BurstFinder::BurstFinder(const Dataset& data)
    : data_(data),
      is_sound_(data.medium == Medium::audio),
      frame_rows_(std::max(static_cast<int>(data.rate_hz * (is_sound_ ? kSoundFrameS : kMotionFrameS)), 2)),
      weights_(data.channels.size(), is_sound_ ? 1 : 0) {
  if (is_sound_) return;
  const size_t width = weights_.size();
  for (const Segment& segment : data.segments) {
    const float* values = data.row(segment, 0);
    for (size_t at = width; !segment.test && at < segment.rows * width; ++at)
      weights_[at % width] += std::pow(double{values[at]} - values[at - width], 2);
  }
  for (double& weight : weights_) weight = weight > 0 ? 1 / weight : 0;
}

// The power is that of the changes from row to row, which leaves out gravity, offsets and hum.
std::vector<BurstFinder::Frame> BurstFinder::frames_of(const Segment& segment) const {
  const size_t width = weights_.size();
  std::vector<Frame> frames;
  for (int first = 0; first + 1 < segment.rows; first += frame_rows_) {
    const int steps = std::min(frame_rows_, segment.rows - 1 - first);
    const float* values = data_.row(segment, first);
    double changes = 0, variance = 0;
    for (size_t channel = 0; channel < width; ++channel) {
      double own_changes = 0, sum = 0, squares = 0;
      for (size_t at = channel; at < steps * width; at += width) {
        const double value = values[at], change = values[at + width] - value;
        own_changes += change * change;
        sum += value;
        squares += value * value;
      }
      changes += weights_[channel] * own_changes;
      variance += weights_[channel] * std::max(squares - sum * sum / steps, 0.0);
    }
    frames.push_back({changes / frame_rows_, changes > 0 && variance > 0 ? std::log(changes / variance) : 0});
  }
  return frames;
}

Burst BurstFinder::extent_of(const Segment& segment) const {
  constexpr double kLeastShare = 0.02;
  const std::vector<Frame> frames = frames_of(segment);
  if (frames.empty()) return {.end = segment.rows};
  const double least = kLeastShare * std::ranges::max(frames, {}, &Frame::power).power;
  const auto is_active = [&](const Frame& frame) { return frame.power >= least; };
  const auto first = static_cast<int>(std::ranges::find_if(frames, is_active) - frames.begin());
  const auto end = static_cast<int>(frames.rend() - std::find_if(frames.rbegin(), frames.rend(), is_active));
  return {first * frame_rows_, std::min(end * frame_rows_ + 1, segment.rows)};
}

std::vector<Burst> BurstFinder::in(const Segment& segment) const {
  const std::vector<Frame> frames = frames_of(segment);
  std::vector<double> powers;
  for (const Frame& frame : frames) {
    if (frame.power > 0) powers.push_back(frame.power);
  }
  if (powers.empty()) return {{.end = segment.rows, .peak = segment.rows / 2}};
  const double peak = std::ranges::max(powers), quiet = lower_quantile(powers, 0.1);
  const double threshold =
      peak < kLeastContrast * quiet
          ? 0
          : std::max(peak * (is_sound_ ? kSoundShare : kMotionShare), kAboveQuiet * quiet);
  std::vector<Burst> runs, bursts;
  for (int at = 0; at < std::ssize(frames); ++at) {
    const double power = frames[at].power;
    if (power > threshold) add_burst(runs, {at, at + 1, at, power, power}, 0);
  }
  drop_weak(runs, kClickShare);
  for (const Burst& run : runs)
    add_burst(bursts, run, static_cast<int>(kLongestPauseS * data_.rate_hz / frame_rows_));
  drop_weak(bursts, kWeakShare);
  for (Burst& burst : bursts) {
    double count = 0, sum = 0, squares = 0;
    for (int at = burst.first; at < burst.end; ++at) {
      if (frames[at].power <= threshold) continue;
      ++count;
      sum += frames[at].slope;
      squares += frames[at].slope * frames[at].slope;
    }
    burst.variation = std::sqrt(std::max(squares / count - std::pow(sum / count, 2), 0.0));
    // A frame to spare on each side keeps a soft start and end.
    burst.first = std::max(burst.first - 1, 0) * frame_rows_;
    burst.end = std::min((burst.end + 1) * frame_rows_, segment.rows);
    burst.peak = std::min(burst.peak * frame_rows_ + frame_rows_ / 2, segment.rows - 1);
  }
  return bursts;
}

}  // namespace motesmith
