#pragma once

#include <functional>

#include "data/dataset.h"

namespace motesmith {

// Values that two segments have in common, or that one has twice. Places and the length count values, and
// not rows.
struct SharedRun {
  int segment = 0, other = 0;
  int64_t first = 0, other_first = 0, length = 0;
};

// Finds copies and overlaps that chance cannot explain: whole segments that are equal, a segment that starts
// with another's end, and long runs anywhere. Silence and steady tones repeat by nature, and do not count.
// `segment` is one that is searched, and `other` one that is looked for. `is_wanted` spares the work of
// checking a pair that would change nothing.
struct RunSearch {
  std::function<bool(const Segment&)> is_searched, is_looked_for;
  std::function<bool(int segment, int other)> is_wanted;
  std::function<void(const SharedRun&)> found;
};
void find_shared_runs(const Dataset& data, const RunSearch& search);

uint64_t hash_of_values(const Dataset& data, const Segment& segment);

}  // namespace motesmith
