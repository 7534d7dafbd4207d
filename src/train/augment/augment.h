#pragma once

#include <span>

#include "base/random.h"
#include "data/detect/sensors.h"
#include "data/windows.h"
#include "train/augment/symmetry.h"

namespace motesmith {

// Augmentation imitates another person, or another mounting of the sensor. Each amount is the bound of a
// uniform draw.
struct Augmentation {
  double rotation_degrees = 0;  // All three-axis sensors rotate together, about any axis.
  double gain = 0;              // This share scales the motion. The window's mean, such as gravity, stays.
  double speed = 0;             // This share changes the playback speed.
  double shift = 0;             // This is a share of the window's length.
  // On average, the noise is this share of each channel's standard deviation in the window.
  double noise = 0;
  // A random smooth filter changes each frequency's amplitude by about this share.
  double colouring = 0;
  double warp = 0;  // This share moves a sound's frequencies, and not its timing, as another voice would.
  Symmetries symmetries;  // Only odometry has these, and `augment` leaves them to its caller.

  bool operator==(const Augmentation&) const = default;
};

// Writes `length` rows. It reads only the window's own segment, whose end rows repeat where it runs out.
// kVectorSlack applies to `out`.
void augment(const Dataset& data, Window window, int length, std::span<const Triad> triads,
             const Augmentation& amounts, Random& random, float* out);

}  // namespace motesmith
