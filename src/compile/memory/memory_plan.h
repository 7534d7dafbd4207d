#pragma once

#include <optional>

#include "graph/routine.h"

namespace motesmith {

struct Pin {
  Place place;
  int offset;
};

// A program that runs only on the host takes the first order, since its memory hardly matters.
enum class Placing { searched, first_fit };

// Gives each workspace buffer an offset, a multiple of 4, and returns the bytes that they need in all.
//
// First, overlays join buffers into groups with fixed distances, and the copies that this makes needless are
// removed. Then each group goes at the lowest offset where it meets no live buffer, except as a step's
// overlap allows. The first orders tried are largest first and latest first, and a seeded search of bounded
// length improves it until the plan is within 1% of what one step needs. A pin fixes the offset of a buffer
// that one entry hands to another.
int plan_memory(Routine& routine, const std::vector<Pin>& pins = {}, Placing placing = Placing::searched);

}  // namespace motesmith
