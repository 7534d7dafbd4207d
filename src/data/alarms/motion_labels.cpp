#include "data/alarms/motion_labels.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "data/alarms/activity.h"

namespace motesmith {
namespace {

// A window holds a burst if the peak lies at least this share of it from both ends.
constexpr double kPeakMargin = 0.3;
// A recording of fewer windows than this is mostly its event.
constexpr int kFewestNarrowedWindows = 3;

// These count from the start of a stream.
struct RowRange {
  int first, end;
};

// Adds a range, or joins it to the last one if they overlap by more than `overlap` rows.
void add_range(std::vector<RowRange>& ranges, RowRange next, int overlap) {
  if (ranges.empty() || ranges.back().end - next.first <= overlap) return ranges.push_back(next);
  ranges.back().end = std::max(ranges.back().end, next.end);
}

// Returns the rows of the listed events in each stream, in order. A mark of one moment may be a little early
// or late, so each is at least a window long.
std::vector<std::vector<RowRange>> listed_ranges(const Dataset& data, const std::string& name,
                                                 int window_rows) {
  const bool has_name = std::ranges::count(data.events, name, &Event::name) > 0;
  std::vector<std::vector<RowRange>> ranges(data.streams.size());
  for (const Event& event : data.events) {
    if (has_name && event.name != name) continue;
    const Segment& stream = data.streams[event.stream];
    const auto row_at = [&](double time_s) {
      return static_cast<int>(std::clamp<double>((time_s - stream.start_s) * data.rate_hz, 0, stream.rows));
    };
    const int first = row_at(event.start_s), end = row_at(event.end_s),
              spare = std::max(window_rows - end + first, 0) / 2;
    ranges[event.stream].push_back({std::max(first - spare, 0), std::min(end + spare, stream.rows)});
  }
  for (std::vector<RowRange>& own : ranges) std::ranges::sort(own, {}, &RowRange::first);
  return ranges;
}

std::vector<RowRange> labelled_ranges(const Dataset& data, const Segment& stream, int label) {
  std::vector<RowRange> ranges;
  for (const Segment& segment : data.segments) {
    const int first = segment.first_row - stream.first_row;
    if (segment.label == label && segment.recording == stream.recording && first >= 0 && first < stream.rows)
      ranges.push_back({first, std::min(first + segment.rows, stream.rows)});
  }
  std::ranges::sort(ranges, {}, &RowRange::first);
  return ranges;
}

// Cuts a stream into the rows around its events' bursts, with the label 1, and those outside its events, with
// 0. Windows that hold only the edge of an event are in neither.
std::vector<Segment> cut_at_events(const Dataset& data, const BurstFinder& finder, const Segment& stream,
                                   const std::vector<RowRange>& events, int window_rows) {
  std::vector<Segment> segments;
  const auto add = [&](RowRange range, int label) {
    // An event at the very start or end of a stream still gets one window.
    const int spare = label * window_rows, first = std::max(std::min(range.first, stream.rows - spare), 0);
    const int end = std::min(std::max(range.end, spare), stream.rows);
    if (end - first < window_rows) return;
    Segment& segment = segments.emplace_back(data.part_of(stream, first, end - first));
    segment.label = label;
  };
  const auto margin = static_cast<int>(kPeakMargin * window_rows);
  std::vector<RowRange> held;
  int row = 0;
  for (const auto& [first, end] : events) {
    add({row, first}, 0);
    row = std::max(row, end);
    for (const Burst& burst : finder.in(data.part_of(stream, first, end - first))) {
      add_range(held,
                {first + std::min(burst.first - margin, burst.peak - window_rows + margin),
                 first + std::max(burst.end + margin, burst.peak + window_rows - margin)},
                margin);
    }
  }
  add({row, stream.rows}, 0);
  for (const RowRange& range : held) add(range, 1);
  return segments;
}

}  // namespace

void label_motion(Dataset& data, const DataOptions& options, int event_label, int window_rows) {
  const BurstFinder finder(data);
  const bool is_listed = !data.events.empty();
  std::vector<std::vector<RowRange>> ranges = listed_ranges(data, options.detected, window_rows);
  std::vector<Segment> segments;
  for (int index = 0; index < std::ssize(data.streams); ++index) {
    Segment stream = data.streams[index];
    stream.take = stream.recording;
    std::vector<RowRange>& events = ranges[index];
    if (!is_listed) events = labelled_ranges(data, stream, event_label);
    for (RowRange& event : is_listed ? std::span<RowRange>() : std::span(events)) {
      // A whole recording does not say how many events it has, and its weaker bursts may be events too.
      if (event.end - event.first == stream.rows) {
        const Burst extent = finder.extent_of(stream);
        event = {extent.first, extent.end};
      }
      data.events.push_back({.stream = index,
                             .start_s = stream.start_s + event.first / data.rate_hz,
                             .end_s = stream.start_s + event.end / data.rate_hz,
                             .may_repeat = event.end - event.first > window_rows});
    }
    std::ranges::copy(cut_at_events(data, finder, stream, events, window_rows), std::back_inserter(segments));
  }
  data.segments = std::move(segments);
}

void narrow_labels_to_events(Dataset& data, int window_rows) {
  if (data.medium != Medium::signal || data.target_type != TargetType::classes || data.events.empty()) return;
  const BurstFinder finder(data);
  const std::vector<std::vector<RowRange>> ranges = listed_ranges(data, "", window_rows);
  std::map<std::pair<int, int>, int> stream_at;
  for (int index = 0; index < std::ssize(data.streams); ++index)
    stream_at[{data.streams[index].recording, data.streams[index].first_row}] = index;
  // Returns the events of a segment that is a whole stream, if it is calm apart from them.
  const auto events_of = [&](const Segment& segment) -> const std::vector<RowRange>* {
    const auto stream = stream_at.find({segment.recording, segment.first_row});
    if (stream == stream_at.end() || data.streams[stream->second].rows != segment.rows ||
        segment.rows < kFewestNarrowedWindows * window_rows)
      return nullptr;
    const Burst strongest = std::ranges::max(finder.in(segment), {}, &Burst::peak_power);
    const auto holds = [&](const RowRange& event) {
      return strongest.peak >= event.first - window_rows && strongest.peak < event.end + window_rows;
    };
    return strongest.end - strongest.first < segment.rows &&
                   std::ranges::any_of(ranges[stream->second], holds)
               ? &ranges[stream->second]
               : nullptr;
  };
  std::vector<const std::vector<RowRange>*> events;
  std::vector<int> lead(
      data.labels.size());  // It is above 0 if over two thirds of a label's recordings have them.
  for (const Segment& segment : data.segments) {
    events.push_back(events_of(segment));
    if (!segment.test) lead[segment.label] += events.back() ? 1 : -2;
  }
  auto own = events.begin();
  for (const Segment& segment : std::exchange(data.segments, {})) {
    const std::vector<RowRange>* marked = *own++;
    if (!marked || lead[segment.label] <= 0) {
      data.segments.push_back(segment);
      continue;
    }
    const bool has_other = data.labels.size() == 2 && lead[1 - segment.label] <= 0;
    for (Segment part : cut_at_events(data, finder, segment, *marked, window_rows)) {
      if (part.label == 0 && !has_other) continue;
      part.label = part.label == 1 ? segment.label : 1 - segment.label;
      data.segments.push_back(part);
    }
  }
}

}  // namespace motesmith
