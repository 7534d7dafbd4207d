#pragma once

#include "base/random.h"
#include "graph/tensor.h"

namespace motesmith {

// Changes to a network's input that are cheap enough to draw anew at every step. Each share is the most of an
// even draw.
struct Jitter {
  bool flip = false;       // left to right, half the time
  float shift = 0;         // of each axis; the edge repeats, so for an image this is a crop
  float row_mask = 0;      // of the rows
  float channel_mask = 0;  // of the channels
  float cutout = 0;        // of an image's height and width

  bool operator==(const Jitter&) const = default;
};

// Of a signal or an image. A masked value becomes its channel's mean.
void jitter(const float* x, const Shape& shape, const Jitter& amounts, Random& random, float* out);

}  // namespace motesmith
