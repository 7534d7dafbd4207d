#include "rules/spells.h"

#include <utility>

namespace motesmith::rules {

Spells both(const Spells& a, const Spells& b) {
  Spells result;
  for (auto i = a.begin(), j = b.begin(); i != a.end() && j != b.end(); i->end < j->end ? ++i : ++j)
    extend(result, {std::max(i->first, j->first), std::min(i->end, j->end)});
  return result;
}

Spells either(const Spells& a, const Spells& b) {
  Spells result;
  for (auto i = a.begin(), j = b.begin(); i != a.end() || j != b.end();)
    extend(result, j == b.end() || (i != a.end() && i->first < j->first) ? *i++ : *j++);
  return result;
}

Spells complement(const Spells& a, const Spells& recorded) {
  Spells gaps;
  int from = 0;
  for (const Spell& spell : a) extend(gaps, {std::exchange(from, spell.end), spell.first});
  if (!recorded.empty()) extend(gaps, {from, recorded.back().end});
  return both(gaps, recorded);
}

Spells held_for(const Spells& a, int ticks) {
  Spells result;
  for (const Spell& spell : a) extend(result, {spell.first + ticks - 1, spell.end});
  return result;
}

Spells in_last(const Spells& a, int ticks, const Spells& recorded) {
  Spells result;
  for (const Spell& spell : a) extend(result, {spell.first, spell.end + ticks});
  return both(result, recorded);
}

Spells in_order(const Spells& first, const Spells& second, const Spells& breaker, int ticks, bool wanted) {
  Spells result;
  auto next_first = first.begin(), next_breaker = breaker.begin();
  for (const Spell& spell : second) {
    while (next_first != first.end() && next_first->first < spell.first) ++next_first;
    while (next_breaker != breaker.end() && next_breaker->first <= spell.first) ++next_breaker;
    bool holds = next_first != first.begin();
    if (holds) {
      const int last_seen = std::min(next_first[-1].end, spell.first) - 1;
      holds = spell.first - last_seen <= ticks &&
              (next_breaker == breaker.begin() || next_breaker[-1].end - 1 <= last_seen);
    }
    if (holds == wanted) result.push_back(spell);
  }
  return result;
}

Spells times_within(const Spells& a, int times, int ticks, const Spells& recorded) {
  Spells result;
  for (size_t i = times - 1; i < a.size(); ++i)
    extend(result, {a[i].first, a[i + 1 - times].first + ticks + 1});
  return both(result, recorded);
}

Tally& Tally::operator+=(const Tally& more) {
  hits += more.hits;
  misses += more.misses;
  false_alarms += more.false_alarms;
  delay += more.delay;
  return *this;
}

// Of the open occasions, an alarm takes the one that closes first, which serves the most.
Tally match(const Spells& alarms, const std::vector<Occasion>& occasions) {
  Tally tally;
  std::vector<const Occasion*> open;
  auto next = occasions.begin();
  for (const Spell& alarm : alarms) {
    for (; next != occasions.end() && next->allowed.first <= alarm.first; ++next) open.push_back(&*next);
    std::erase_if(open, [&](const Occasion* occasion) { return occasion->allowed.end <= alarm.first; });
    if (open.empty()) continue;
    const auto served =
        std::ranges::min_element(open, {}, [](const Occasion* occasion) { return occasion->allowed.end; });
    ++tally.hits;
    tally.delay += alarm.first - (*served)->start;
    open.erase(served);
  }
  tally.misses = static_cast<int>(occasions.size()) - tally.hits;
  tally.false_alarms = static_cast<int>(alarms.size()) - tally.hits;
  return tally;
}

}  // namespace motesmith::rules
