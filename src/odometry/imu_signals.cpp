#include "odometry/imu_signals.h"

#include "ops/rules/symbolic.h"
#include "rules/term.h"

extern "C" {
#include "runtime/filters/ms_attitude.h"
}

namespace motesmith {
namespace {

// This is a quarter of a walker's step.
constexpr double kSurgeLagS = 0.125;
// A surge that is weaker than this share of gravity squared has no clear direction.
constexpr float kFaintSurge = 3e-4F;

// A sensor's part along a unit vector, for each row.
Value component(const Value& rows, const std::array<int, 3>& sensor, const std::array<float, 3>& direction) {
  Value sum;
  for (size_t axis = 0; axis < 3; ++axis) {
    const Value part =
        ops::scaled(ops::rearrange(rows, {rows->type.rows(), 1}, {rows->type.channels(), 1}, sensor[axis]),
                    direction[axis]);
    sum = sum ? ops::add(sum, part) : part;
  }
  return sum;
}

}  // namespace

ImuSignals::ImuSignals(const Dataset& data, const Channels& channels, const Value& window)
    : imu_(data.imu.value()),
      rate_hz_(data.rate_hz),
      mount_{imu_.axes(),
             static_cast<float>(std::abs(imu_.gyro_scale) / rate_hz_),
             {imu_.up.begin(), imu_.up.end()}},
      readings_(build_readings(window, channels, Arithmetic::floating)),
      attitude_(
          named(ops::attitude(readings_, mount_, std::min(imu_.stride, window->type.rows())), "attitude")) {
  const ms_vector_t front =
      ms_vector_cross({imu_.side[0], imu_.side[1], imu_.side[2]}, {imu_.up[0], imu_.up[1], imu_.up[2]});
  front_ = {front.x, front.y, front.z};
}

Value ImuSignals::levelled() const {
  Value level = named(ops::level(readings_, mount_, attitude_), "attitude");
  if (!imu_.magnetometer) return level;
  std::vector<float> kept(level->type.channels(), 1);
  for (const int channel : *imu_.magnetometer) kept[channel] = 0;
  return named(ops::multiply(level, ops::constant(Tensor::of(kept))), "attitude");
}

Value ImuSignals::force() const {
  return ops::magnitude(readings_, {imu_.accelerometer.begin(), imu_.accelerometer.end()});
}

Value ImuSignals::turn() const {
  const Value rate =
      ops::scaled(ops::slice_rows(attitude_, MS_ATTITUDE_TURN, 1), static_cast<float>(imu_.gyro_scale));
  return named(ops::subtract(rate, rules::literal(imu_.turn_bias).value), "turn");
}

Value ImuSignals::compass() const {
  const int rows = readings_->type.rows(), stride = std::min(imu_.stride, rows);
  const Value level = ops::level(ops::slice_rows(readings_, rows - stride, stride), mount_, attitude_);
  const Value field = ops::reshape(ops::mean(level), {1, level->type.channels()});
  const Value forward = ops::flatten(component(field, imu_.magnetometer.value(), front_)),
              left = ops::scaled(ops::flatten(component(field, imu_.magnetometer.value(), imu_.side)),
                                 imu_.gyro_scale > 0 ? 1 : -1);
  const Value strength =
      ops::square_root(ops::add(ops::multiply(forward, forward), ops::multiply(left, left)));
  return named(ops::concat({ops::divide(forward, strength), ops::divide(left, strength)}), "compass");
}

Value ImuSignals::surge(const Value& rows) const {
  const int count = rows->type.rows(),
            lag = std::clamp(static_cast<int>(kSurgeLagS * rate_hz_), 1, count / 4);
  const int used = count - 2 * lag;
  const Value up = component(rows, imu_.accelerometer, imu_.up);
  const Value rise = ops::subtract(ops::slice_rows(up, 2 * lag, used), ops::slice_rows(up, 0, used));
  const auto along = [&](const std::array<float, 3>& direction) {
    const Value push = ops::slice_rows(component(rows, imu_.accelerometer, direction), lag, used);
    return ops::mean(ops::multiply(ops::subtract(push, ops::mean(push)), rise));
  };
  const auto square = [](const Value& x) { return ops::multiply(x, x); };
  const Value forward = along(front_), sideways = along(imu_.side);
  const Value faint = ops::scaled(square(ops::mean(up)), kFaintSurge);
  const Value size = ops::square_root(ops::add(ops::add(square(forward), square(sideways)), square(faint)));
  return named(ops::divide(ops::concat({forward, sideways}), size), "surge");
}

}  // namespace motesmith
