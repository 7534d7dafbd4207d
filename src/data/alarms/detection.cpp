#include "data/alarms/detection.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/error.h"
#include "base/statistics.h"
#include "base/text.h"
#include "data/alarms/activity.h"
#include "data/alarms/mixed_streams.h"
#include "data/alarms/quiet.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

// It is a whole number of frames at the usual steps, after up to two halvings.
constexpr double kSoundStrideS = 0.08;
constexpr double kSpareS = 0.6, kShortestSoundWindowS = 0.8, kLongestSoundWindowS = 3;
constexpr double kMotionWindowS = 2;
constexpr int kMotionStrides = 8;
// A window of motion holds a burst if the peak lies at least this share of it from both ends.
constexpr double kPeakMargin = 0.3;
// Bursts that lie fewer windows apart than this are one event, since a recording does not say how many it
// has.
constexpr int kEventGapWindows = 3;

int detected_label(const Dataset& data, const DataOptions& options) {
  const std::string place = options.place("objective.detect");
  const auto found = std::ranges::find(data.labels, options.detected);
  if (found == data.labels.end())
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

struct RowRange {
  int first, end;
};

// Adds a range, or joins it to the last one if fewer than `gap` rows lie between them.
void add_range(std::vector<RowRange>& ranges, RowRange next, int gap) {
  if (ranges.empty() || next.first - ranges.back().end >= gap) return ranges.push_back(next);
  ranges.back().end = std::max(ranges.back().end, next.end);
}

// Motion cannot be mixed, so the recordings themselves are the streams. Windows near an event's peak get its
// label, those away from any event get the other, and those in between are not trained on.
class MotionLabeller {
 public:
  MotionLabeller(const Dataset& data, int source_label, int window_rows)
      : data_(data), finder_(data), source_label_(source_label), window_(window_rows) {}

  void add_stream(int index) {
    const Segment& stream = data_.streams[index];
    std::vector<RowRange> spans, positives;
    for (const Segment& marked : marked_in(stream)) {
      const int start = marked.first_row - stream.first_row;
      const bool is_whole = marked.rows == stream.rows;
      std::vector<Burst> bursts = finder_.in(marked);
      if (!is_whole) add_range(spans, {start, start + marked.rows}, 0);
      for (const Burst& burst : bursts) {
        const auto margin = static_cast<int>(kPeakMargin * window_);
        if (is_whole) add_range(spans, {burst.first, burst.end}, kEventGapWindows * window_);
        add_range(positives,
                  {start + std::min(burst.first - margin, burst.peak - window_ + margin),
                   start + std::max(burst.end + margin, burst.peak + window_ - margin)},
                  -margin);
      }
    }
    for (const RowRange& range : positives) add_segment(stream, range, true);
    int row = 0;
    for (const auto& [first, end] : spans) {
      add_segment(stream, {row, first}, false);
      row = end;
      events.push_back({.stream = index,
                        .start_s = stream.start_s + first / data_.rate_hz,
                        .end_s = stream.start_s + end / data_.rate_hz,
                        .may_repeat = end - first > window_});
    }
    add_segment(stream, {row, stream.rows}, false);
  }

  std::vector<Segment> segments;  // A label of 1 is the event's, and 0 the background's.
  std::vector<Event> events;

 private:
  std::vector<Segment> marked_in(const Segment& stream) const {
    std::vector<Segment> marked;
    std::ranges::copy_if(data_.segments, std::back_inserter(marked), [&](const Segment& segment) {
      return segment.label == source_label_ && segment.recording == stream.recording &&
             segment.first_row >= stream.first_row && segment.first_row < stream.first_row + stream.rows;
    });
    std::ranges::sort(marked, {}, &Segment::first_row);
    return marked;
  }

  void add_segment(const Segment& stream, RowRange range, bool is_event) {
    // An event at the very start or end of a stream still gets one window.
    const int spare = is_event ? window_ : 0;
    const int first = std::max(std::min(range.first, stream.rows - spare), 0);
    const int end = std::min(std::max(range.end, spare), stream.rows);
    if (end - first < window_) return;
    Segment& segment = segments.emplace_back(data_.part_of(stream, first, end - first));
    segment.label = is_event ? 1 : 0;
    segment.take = stream.recording;
  }

  const Dataset& data_;
  BurstFinder finder_;
  int source_label_, window_;
};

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
    MotionLabeller labeller(data, source_label, window_rows);
    for (int stream = 0; stream < std::ssize(data.streams); ++stream) labeller.add_stream(stream);
    data.segments = std::move(labeller.segments);
    data.events = std::move(labeller.events);
  }
  data.detected = options.detected;
  data.labels = {options.detected, kBackgroundLabel};
  std::ranges::sort(data.labels);
  data.quiet_label = data.labels[0] == kBackgroundLabel ? 0 : 1;
  for (Segment& segment : data.segments) segment.label ^= data.quiet_label;
  for (Event& event : data.events) event.name = options.detected;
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
