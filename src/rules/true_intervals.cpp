#include "rules/true_intervals.h"

#include <utility>

namespace motesmith::rules {

Intervals both(const Intervals& a, const Intervals& b) {
  Intervals result;
  for (auto i = a.begin(), j = b.begin(); i != a.end() && j != b.end(); i->end < j->end ? ++i : ++j)
    extend(result, {std::max(i->first, j->first), std::min(i->end, j->end)});
  return result;
}

Intervals either(const Intervals& a, const Intervals& b) {
  Intervals result;
  for (auto i = a.begin(), j = b.begin(); i != a.end() || j != b.end();)
    extend(result, j == b.end() || (i != a.end() && i->first < j->first) ? *i++ : *j++);
  return result;
}

Intervals complement(const Intervals& a, const Intervals& recorded) {
  Intervals gaps;
  int from = 0;
  for (const Interval& interval : a) extend(gaps, {std::exchange(from, interval.end), interval.first});
  if (!recorded.empty()) extend(gaps, {from, recorded.back().end});
  return both(gaps, recorded);
}

Intervals held_for(const Intervals& a, int ticks) {
  Intervals result;
  for (const Interval& interval : a) extend(result, {interval.first + ticks - 1, interval.end});
  return result;
}

Intervals in_last(const Intervals& a, int ticks, const Intervals& recorded) {
  Intervals result;
  for (const Interval& interval : a) extend(result, {interval.first, interval.end + ticks});
  return both(result, recorded);
}

Intervals in_order(const Intervals& first, const Intervals& second, const Intervals& breaker, int ticks,
                   bool wanted) {
  Intervals result;
  auto next_first = first.begin(), next_breaker = breaker.begin();
  for (const Interval& interval : second) {
    while (next_first != first.end() && next_first->first < interval.first) ++next_first;
    while (next_breaker != breaker.end() && next_breaker->first <= interval.first) ++next_breaker;
    bool holds = next_first != first.begin();
    if (holds) {
      const int last_seen = std::min(next_first[-1].end, interval.first) - 1;
      holds = interval.first - last_seen <= ticks &&
              (next_breaker == breaker.begin() || next_breaker[-1].end - 1 <= last_seen);
    }
    if (holds == wanted) result.push_back(interval);
  }
  return result;
}

Intervals times_within(const Intervals& a, int times, int ticks, const Intervals& recorded) {
  Intervals result;
  for (size_t i = times - 1; i < a.size(); ++i)
    extend(result, {a[i].first, a[i + 1 - times].first + ticks + 1});
  return both(result, recorded);
}

EventCounts& EventCounts::operator+=(const EventCounts& more) {
  hits += more.hits;
  misses += more.misses;
  false_alarms += more.false_alarms;
  delay += more.delay;
  return *this;
}

// An alarm takes the open event that closes first, which maximises the number of matches.
EventCounts match(const Intervals& alarms, const std::vector<TrueEvent>& events, EventErrors* errors) {
  EventCounts counts;
  std::vector<const TrueEvent*> open;
  std::vector<bool> is_found(errors ? events.size() : 0);
  auto next = events.begin();
  int repeats_end = 0;
  for (const Interval& alarm : alarms) {
    for (; next != events.end() && next->allowed.first <= alarm.first; ++next) open.push_back(&*next);
    std::erase_if(open, [&](const TrueEvent* true_event) { return true_event->allowed.end <= alarm.first; });
    if (open.empty()) {
      if (alarm.first < repeats_end) continue;
      ++counts.false_alarms;
      if (errors) errors->false_alarms.push_back(alarm.first);
      continue;
    }
    const auto served = std::ranges::min_element(
        open, {}, [](const TrueEvent* true_event) { return true_event->allowed.end; });
    ++counts.hits;
    counts.delay += alarm.first - (*served)->start;
    if ((*served)->may_repeat) repeats_end = std::max(repeats_end, (*served)->allowed.end);
    if (errors) is_found[*served - events.data()] = true;
    open.erase(served);
  }
  counts.misses = static_cast<int>(events.size()) - counts.hits;
  for (int index = 0; index < std::ssize(is_found); ++index) {
    if (!is_found[index]) errors->misses.push_back(index);
  }
  return counts;
}

}  // namespace motesmith::rules
