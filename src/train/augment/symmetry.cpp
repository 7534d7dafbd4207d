#include "train/augment/symmetry.h"

#include <cmath>
#include <numbers>

extern "C" {
#include "runtime/filters/ms_attitude.h"
}

namespace motesmith {

// Steps of the golden ratio spread the angles evenly, however few variants there are.
Symmetry::Symmetry(const ImuCalibration& imu, const Symmetries& symmetries, int variant)
    : imu_(imu),
      yaw_((2 * std::fmod(0.5 + variant * std::numbers::phi, 1) - 1) * symmetries.most_yaw_degrees *
           std::numbers::pi / 180),
      is_mirrored_(std::ceil(variant * symmetries.mirrored_share) >
                   std::max(std::ceil((variant - 1) * symmetries.mirrored_share), 0.0)) {}

void Symmetry::move_readings(std::span<float> rows, size_t channels) const {
  const ms_vector_t up{imu_.up[0], imu_.up[1], imu_.up[2]}, side{imu_.side[0], imu_.side[1], imu_.side[2]};
  const ms_vector_t half = ms_vector_add({}, static_cast<float>(std::tan(yaw_ / 2)), up);
  const auto bias = static_cast<float>(imu_.turn_bias / imu_.gyro_scale);
  const std::vector<int> axes = imu_.axes();
  for (size_t at = 0; at < rows.size(); at += channels) {
    for (size_t first = 0; first < axes.size(); first += 3) {
      ms_vector_t reading = ms_vector_at(&rows[at], &axes[first], 1);
      if (is_mirrored_) reading = ms_vector_add(reading, -2 * ms_vector_dot(reading, side), side);
      // A mirror also reverses every rotation, but not the gyroscope's bias.
      if (is_mirrored_ && axes[first] == imu_.gyroscope[0])
        reading = ms_vector_add(ms_vector_add({}, 2 * bias, up), -1, reading);
      reading = ms_vector_rotate(reading, half);
      rows[at + axes[first]] = reading.x;
      rows[at + axes[first + 1]] = reading.y;
      rows[at + axes[first + 2]] = reading.z;
    }
  }
}

void Symmetry::move_targets(std::span<float> rows) const {
  const float sign = is_mirrored_ ? -1 : 1;
  const Position turn = std::polar(1.0, imu_.gyro_scale > 0 ? yaw_ : -yaw_);
  for (size_t at = 0; at + 3 <= rows.size(); at += 3) {
    const Position velocity = turn * Position(rows[at], sign * rows[at + 1]);
    rows[at] = static_cast<float>(velocity.real());
    rows[at + 1] = static_cast<float>(velocity.imag());
    rows[at + 2] *= sign;
  }
}

}  // namespace motesmith
