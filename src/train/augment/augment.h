#pragma once

#include <span>

#include "base/random.h"
#include "data/detect/sensors.h"
#include "data/windows.h"

namespace motesmith {

// How another person, or another fitting of the sensor, might differ. Each is the most of an even draw.
struct Augmentation {
  double rotation_degrees = 0;  // of every three-axis sensor together, about any axis
  double gain = 0;              // a share of the motion; the window's mean, such as gravity, stays
  double speed = 0;             // a share
  double shift = 0;             // a share of the window
  double noise = 0;             // on average, as a share of each channel's deviation in the window

  bool operator==(const Augmentation&) const = default;
};

// Writes `length` rows. It reads only the window's own segment, whose end rows repeat where it runs out.
void augment(const Dataset& data, Window window, int length, std::span<const Triad> triads,
             const Augmentation& amounts, Random& random, float* out);

}  // namespace motesmith
