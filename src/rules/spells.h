#pragma once

#include <algorithm>
#include <vector>

// A condition over whole recordings, as the stretches in which it is true. Results are numbered through all
// the recordings. In this form an operator costs a step for each spell and not for each result, which lets
// synthesis try a million rules.
namespace motesmith::rules {

struct Spell {
  int first, end;
  bool operator==(const Spell&) const = default;
};
using Spells = std::vector<Spell>;  // in order, and never touching

// Of two that touch or overlap, makes one.
inline void extend(Spells& spells, Spell next) {
  if (next.first >= next.end) return;
  if (spells.empty() || spells.back().end < next.first) return spells.push_back(next);
  spells.back().end = std::max(spells.back().end, next.end);
}

// As the operators of the language. `recorded` has a spell for each recording, further apart than any
// `ticks`.
Spells both(const Spells& a, const Spells& b);
Spells either(const Spells& a, const Spells& b);
Spells complement(const Spells& a, const Spells& recorded);
Spells held_for(const Spells& a, int ticks);
Spells in_last(const Spells& a, int ticks, const Spells& recorded);
Spells in_order(const Spells& first, const Spells& second, const Spells& breaker, int ticks, bool wanted);
Spells times_within(const Spells& a, int times, int ticks, const Spells& recorded);

// Something that truly happened, and the results at which it may be reported.
struct Occasion {
  Spell allowed;
  double start = 0;  // in results
};

struct Tally {
  int hits = 0, misses = 0, false_alarms = 0;
  double delay = 0;  // of all the hits, in results

  double f1() const { return hits == 0 ? 0 : 2.0 * hits / (2 * hits + misses + false_alarms); }
  Tally& operator+=(const Tally& more);
};

// Each spell is one alarm, at its start, and serves at most one occasion. Those are in order of their first
// allowed result.
Tally match(const Spells& alarms, const std::vector<Occasion>& occasions);

}  // namespace motesmith::rules
