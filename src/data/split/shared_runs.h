#pragma once

#include <functional>

#include "data/dataset.h"

namespace motesmith {

// A run of values that occurs in two segments, or twice in one. The positions and the length count values,
// not rows.
struct SharedRun {
  int segment = 0, other = 0;
  int64_t first = 0, other_first = 0, length = 0;
};

// A search for copies and overlaps that chance cannot explain: equal segments, a segment that starts with
// another's end, and long runs anywhere. Silence and steady tones repeat naturally, so they do not count.
//
// In the callbacks, `segment` is searched and `other` is looked for. `is_wanted` lets the caller skip a pair
// that would change nothing.
struct RunSearch {
  std::function<bool(const Segment&)> is_searched, is_looked_for;
  std::function<bool(int segment, int other)> is_wanted;
  std::function<void(const SharedRun&)> found;
  int cores = 1;
};
void find_shared_runs(const Dataset& data, const RunSearch& search);

uint64_t hash_of_values(const Dataset& data, const Segment& segment);

}  // namespace motesmith
