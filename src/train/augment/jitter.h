#pragma once

#include "base/random.h"
#include "graph/tensor.h"

namespace motesmith {

// Jitter is augmentation of a network's input that is cheap enough to redraw at every step. Each share is the
// bound of a uniform draw.
struct Jitter {
  bool flip = false;  // Half of the examples are mirrored left to right.
  // Each axis shifts by this share. The edge repeats, so for an image this is a crop.
  float shift = 0;
  float row_mask = 0;      // This share of the rows is masked.
  float channel_mask = 0;  // This share of the channels is masked.
  float cutout = 0;        // This share of an image's height and width is masked.

  bool operator==(const Jitter&) const = default;
};

// Jitters a signal or an image. A masked value becomes its channel's mean. kVectorSlack applies to `out`.
void jitter(const float* x, const Shape& shape, const Jitter& amounts, Random& random, float* out);

}  // namespace motesmith
