#pragma once

#include <span>

#include "data/dataset.h"

namespace motesmith {

// A journey that is turned about the vertical, or seen in a mirror, is as likely as the one that was
// recorded. Unlike other augmentation, this changes the targets too.
struct Symmetries {
  double most_yaw_degrees = 0;
  double mirrored_share = 0;

  bool operator==(const Symmetries&) const = default;
};

// One of the symmetries. It is the same for all the windows of a variant, and variant 0 is as recorded.
class Symmetry {
 public:
  Symmetry(const ImuCalibration& imu, const Symmetries& symmetries, int variant);

  void move_readings(std::span<float> rows, size_t channels) const;
  // Each row has the forward speed, the leftward speed and the drift.
  void move_targets(std::span<float> rows) const;

 private:
  const ImuCalibration& imu_;
  double yaw_;
  bool is_mirrored_;
};

}  // namespace motesmith
