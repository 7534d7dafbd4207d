#pragma once

#include <climits>
#include <map>

#include "graph/routine.h"

namespace motesmith {

// A buffer of the workspace, with the steps for which it must be kept.
struct Block {
  int buffer = 0, offset = 0, bytes = 0;
  int first = INT_MAX, last = INT_MIN;  // steps
  // The input that it may run into, as in Step::Overlap.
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

// By buffer. One lives from the first step that uses it to the last, and throughout any loop that it crosses
// into.
std::map<int, Block> live_blocks(const Routine& routine);

}  // namespace motesmith
