#pragma once

#include "ops/ops.h"

// These build the nodes that adapt an anomaly detector on the device. ms_calibration.h describes each step.
namespace motesmith::ops {

// These variables have what was learned, and the countdown that says whether it is still learning.
inline constexpr const char *kCalibrationVariable = "calibration", *kCalibratingVariable = "calibrating";

struct CalibrationSettings {
  int channels;      // The residual is rows of this many values.
  float level;       // Training set this threshold on the residual's mean square.
  float overlap;     // This many results share each sample.
  float deviations;  // The new threshold lies this many standard deviations above the new normal.
};

// Learns from the residual while the firmware calibrates. Returns the score under what it has learned, or
// `trained` if that is nothing.
Value calibrated_score(const Value& trained, const Value& residual, const CalibrationSettings& settings);

}  // namespace motesmith::ops
