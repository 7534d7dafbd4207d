#pragma once

#include "data/dataset.h"

namespace motesmith {

// What a network learns for odometry: m/s ahead, m/s to the left, and the rad/s by which the calibrated
// gyroscope is off. Where the truth has no orientation, ahead is the way that it goes, and there is no left.
inline constexpr const char *kForward = "forward", *kLeft = "left", *kDrift = "drift";

// Calibrates the sensor on the training side of split journeys, and gives every row its targets: the means
// over the stride that ends there.
void derive_motion(Dataset& data, const DataOptions& options, int stride);

// Over the second around a row of the segment, in m/s.
Position velocity_at(const Dataset& data, const Segment& segment, int offset);
bool is_still(const Dataset& data, double speed);

}  // namespace motesmith
