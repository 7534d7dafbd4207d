#pragma once

#include <algorithm>
#include <vector>

// A condition over whole recordings is stored as the intervals in which it is true. Results are numbered
// consecutively through all the recordings. An operator then costs a step for each interval and not for each
// result, which lets synthesis try a million rules.
namespace motesmith::rules {

struct Interval {
  int first, end;
  bool operator==(const Interval&) const = default;
};
using Intervals = std::vector<Interval>;  // They are in order, and never touch.

// Appends an interval, and merges it with the last one if they touch or overlap.
inline void extend(Intervals& intervals, Interval next) {
  if (next.first >= next.end) return;
  if (intervals.empty() || intervals.back().end < next.first) return intervals.push_back(next);
  intervals.back().end = std::max(intervals.back().end, next.end);
}

// These implement the language's operators. `recorded` has an interval for each recording, and those lie
// further apart than any `ticks`.
Intervals both(const Intervals& a, const Intervals& b);
Intervals either(const Intervals& a, const Intervals& b);
Intervals complement(const Intervals& a, const Intervals& recorded);
Intervals held_for(const Intervals& a, int ticks);
Intervals in_last(const Intervals& a, int ticks, const Intervals& recorded);
Intervals in_order(const Intervals& first, const Intervals& second, const Intervals& breaker, int ticks,
                   bool wanted);
Intervals times_within(const Intervals& a, int times, int ticks, const Intervals& recorded);

// This is a labelled event, with the results at which an alarm for it counts as a hit.
struct TrueEvent {
  Interval allowed;
  double start = 0;         // This is counted in results.
  bool may_repeat = false;  // Further alarms that it allows are not false.
};

struct EventCounts {
  int hits = 0, misses = 0, false_alarms = 0;
  double delay = 0;  // This is the total delay of all the hits, in results.

  double f1() const { return hits == 0 ? 0 : 2.0 * hits / (2 * hits + misses + false_alarms); }
  double recall() const { return hits == 0 ? 0 : 1.0 * hits / (hits + misses); }
  double precision() const { return hits == 0 ? 0 : 1.0 * hits / (hits + false_alarms); }
  EventCounts& operator+=(const EventCounts& more);
};

// The first results of the false alarms, and the indices of the events that were missed.
struct EventErrors {
  std::vector<int> false_alarms, misses;
};

// Counts hits, misses and false alarms. Each interval is one alarm, at its start, and matches at most one
// event. The events must be in order of their first allowed result.
EventCounts match(const Intervals& alarms, const std::vector<TrueEvent>& events,
                  EventErrors* errors = nullptr);

}  // namespace motesmith::rules
