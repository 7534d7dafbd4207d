#pragma once

#include "ops/estimation/attitude.h"
#include "windowed/front_ends/front_end.h"

namespace motesmith {

// Builds what physics alone says of a window of an IMU's samples.
class ImuSignals {
 public:
  ImuSignals(const Dataset& data, const Channels& channels, const Value& window);

  const Value& readings() const { return readings_; }
  // The readings without the sensor's tilt and heading. A magnetometer's are 0, as they would show the
  // heading.
  Value levelled() const;
  // The size of the acceleration at each row.
  Value force() const;
  // The rate of turn over the last stride, in rad/s, less the usual bias.
  Value turn() const;
  // The direction of the magnetic field over the ground, as a unit vector with a forward and a leftward part.
  Value compass() const;
  // The means of the forward and the sideways acceleration, times the rise in the vertical one, as a unit
  // vector. A walker slows as they vault over each leg, so this points along the way that they go.
  Value surge(const Value& rows) const;

 private:
  const ImuCalibration& imu_;
  double rate_hz_;
  ops::ImuMount mount_;
  std::array<float, 3> front_;
  Value readings_, attitude_;
};

}  // namespace motesmith
