#pragma once

#include <algorithm>
#include <vector>

// A condition over whole recordings, as the stretches in which it is true. Results are numbered through all
// the recordings. In this form an operator costs a step for each spell and not for each result, which lets
// synthesis try a million rules.
namespace motesmith::rules {

struct Interval {
  int first, end;
  bool operator==(const Interval&) const = default;
};
using Intervals = std::vector<Interval>;  // in order, and never touching

// Of two that touch or overlap, makes one.
inline void extend(Intervals& intervals, Interval next) {
  if (next.first >= next.end) return;
  if (intervals.empty() || intervals.back().end < next.first) return intervals.push_back(next);
  intervals.back().end = std::max(intervals.back().end, next.end);
}

// As the operators of the language. `recorded` has a spell for each recording, further apart than any
// `ticks`.
Intervals both(const Intervals& a, const Intervals& b);
Intervals either(const Intervals& a, const Intervals& b);
Intervals complement(const Intervals& a, const Intervals& recorded);
Intervals held_for(const Intervals& a, int ticks);
Intervals in_last(const Intervals& a, int ticks, const Intervals& recorded);
Intervals in_order(const Intervals& first, const Intervals& second, const Intervals& breaker, int ticks,
                   bool wanted);
Intervals times_within(const Intervals& a, int times, int ticks, const Intervals& recorded);

// Something that truly happened, and the results at which it may be reported.
struct TrueEvent {
  Interval allowed;
  double start = 0;  // in results
};

struct EventCounts {
  int hits = 0, misses = 0, false_alarms = 0;
  double delay = 0;  // of all the hits, in results

  double f1() const { return hits == 0 ? 0 : 2.0 * hits / (2 * hits + misses + false_alarms); }
  EventCounts& operator+=(const EventCounts& more);
};

// Each spell is one alarm, at its start, and serves at most one occasion. Those are in order of their first
// allowed result.
EventCounts match(const Intervals& alarms, const std::vector<TrueEvent>& occasions);

}  // namespace motesmith::rules
