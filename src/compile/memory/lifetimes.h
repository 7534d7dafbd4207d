#pragma once

#include <climits>
#include <map>

#include "graph/routine.h"

namespace motesmith {

// A block is a buffer of the workspace, with the steps for which it must be kept.
struct Block {
  int buffer = 0, offset = 0, bytes = 0;
  int first = INT_MAX, last = INT_MIN;  // These are indices of steps.
  // The block may overlap this input, as Step::Overlap describes.
  struct {
    int input = -1, input_offset = 0, lead = 0, period = 1;
  } overlap;

  bool lives_with(const Block& other) const { return first <= other.last && other.first <= last; }
  bool meets(const Block& other, int shift) const {
    return lives_with(other) && offset + shift < other.offset + other.bytes &&
           other.offset < offset + shift + bytes;
  }
};

std::vector<int> buffers_of(const Step& step);

inline bool only_copies(const Step& step) { return !step.overlays.empty() && step.overlays[0].is_copy; }

// Returns the block of each workspace buffer. A buffer lives from the first step that uses it to the last,
// and throughout any loop that its lifetime crosses into.
std::map<int, Block> live_blocks(const Routine& routine);

}  // namespace motesmith
