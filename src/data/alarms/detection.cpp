#include "data/alarms/detection.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/error.h"
#include "base/statistics.h"
#include "base/text.h"
#include "data/alarms/activity.h"
#include "data/alarms/mixed_streams.h"
#include "data/alarms/motion_labels.h"
#include "data/alarms/quiet.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

// It is a whole number of frames at the usual steps, after up to two halvings.
constexpr double kSoundStrideS = 0.08;
constexpr double kSpareS = 0.6, kShortestSoundWindowS = 0.8, kLongestSoundWindowS = 3;
constexpr double kMotionWindowS = 2;
constexpr int kMotionStrides = 8;

int detected_label(const Dataset& data, const DataOptions& options) {
  const std::string place = options.place("objective.detect");
  const auto found = std::ranges::find(data.labels, options.detected);
  if (!options.events_file.empty() && data.medium == Medium::audio)
    throw InputError(options.place("rules.events"), "a detector of sound mixes its own events",
                     "Remove this, and mark the times in data.label_file.");
  if (found == data.labels.end() && options.events_file.empty())
    throw InputError(place, "no recording has the label " + in_quotes(options.detected),
                     suggest(options.detected, data.labels));
  if (options.detected == kBackgroundLabel)
    throw InputError(place, "a detector calls everything else \"background\"",
                     "Give this label another name in data.labels.");
  if (data.rate_hz == 0 || data.example_rows > 0 || data.streams.empty())
    throw InputError(place, "a detector needs recordings over time, with a rate",
                     "Set data.rate_hz, or remove this to classify the examples.");
  if (options.windows.size() > 1)
    throw InputError(options.place("data.window"), "a detector's windows are labelled for one length",
                     "Give one length, or none.");
  return static_cast<int>(found - data.labels.begin());
}

}  // namespace

int detector_window_rows(const Dataset& data, const DataOptions& options) {
  const int label = detected_label(data, options);
  if (data.medium != Medium::audio) {
    std::vector<int> lengths(data.streams.size());
    std::ranges::transform(data.streams, lengths.begin(), &Segment::rows);
    const int rows =
        std::min(static_cast<int>(kMotionWindowS * data.rate_hz), median(lengths, Middle::lower));
    return std::max(rows / kMotionStrides, 2) * kMotionStrides;
  }
  const BurstFinder finder(data);
  std::vector<double> lengths_s{0};
  for (const Segment& segment : data.segments) {
    if (segment.label != label || segment.test) continue;
    for (const Burst& burst : finder.in(segment))
      lengths_s.push_back((burst.end - burst.first) / data.rate_hz);
  }
  const double seconds =
      std::clamp(lower_quantile(lengths_s, 0.9) + kSpareS, kShortestSoundWindowS, kLongestSoundWindowS);
  return static_cast<int>(std::ceil(seconds / kSoundStrideS)) * detector_stride_rows(data, 0);
}

int detector_stride_rows(const Dataset& data, int window_rows) {
  // Four steps of 20 ms, each rounded as the front end rounds it.
  if (data.medium == Medium::audio)
    return 4 * std::max<int>(std::lround(kSoundStrideS / 4 * data.rate_hz), 1);
  return std::max(window_rows / kMotionStrides, 1);
}

void prepare_detection(Dataset& data, const DataOptions& options, int window_rows) {
  const int source_label = detected_label(data, options);
  if (data.medium == Medium::audio) {
    mix_streams(data, options, source_label, window_rows);
  } else {
    label_motion(data, options, source_label, window_rows);
  }
  data.detected = options.detected;
  data.labels = {options.detected, kBackgroundLabel};
  std::ranges::sort(data.labels);
  data.quiet_label = data.labels[0] == kBackgroundLabel ? 0 : 1;
  for (Segment& segment : data.segments) segment.label ^= data.quiet_label;
  for (Event& event : data.events) {
    if (event.name.empty()) event.name = options.detected;
  }
  add_quiet_examples(data, window_rows);
}

std::pair<std::string, double> recorded_place(const Dataset& data, const Segment& stream, double time_s) {
  if (!data.mixing) return {data.recordings[stream.recording].name, time_s};
  const std::vector<SoundOrigin>& origins = data.mixing->origins.at(stream.recording);
  auto origin = std::ranges::upper_bound(origins, time_s, {}, &SoundOrigin::at_s);
  if (origin != origins.begin()) --origin;
  return {data.recordings[origin->recording].name,
          std::max(origin->source_s + (time_s - origin->at_s) * origin->speed, 0.0)};
}

}  // namespace motesmith
