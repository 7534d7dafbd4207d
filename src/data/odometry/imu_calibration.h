#pragma once

#include "data/dataset.h"

namespace motesmith {

// These are the targets of an odometry network: the forward speed and the leftward speed in m/s, and the
// calibrated gyroscope's error in rad/s. If the truth has no orientation, forward is the way that the
// sensor goes on average, over a minute or two.
inline constexpr const char *kForward = "forward", *kLeft = "left", *kDrift = "drift";

// Calibrates the IMU on the training journeys, and gives every row its targets, which are the means over the
// stride that ends there. The data must already be split.
void derive_motion(Dataset& data, const DataOptions& options, int stride);

// Returns the true velocity in m/s, averaged over the second around a row of the segment.
Position velocity_at(const Dataset& data, const Segment& segment, int offset);
bool is_still(const Dataset& data, double speed);

}  // namespace motesmith
