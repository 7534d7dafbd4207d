#include "data/odometry/imu_calibration.h"

#include <fmt/core.h>

#include <cmath>
#include <numbers>
#include <numeric>

#include "base/error.h"
#include "base/text.h"
#include "data/detect/sensors.h"
#include "data/odometry/allan_variance.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

// A gyroscope's bias is assumed to be constant for this long.
constexpr double kSteadyS = 40;
constexpr double kMostBias = 0.15, kFirstBiasStep = 0.02, kMostDrift = 0.05;  // These are in rad/s.
// Another unit or sign must explain the turns this much better to be chosen.
constexpr double kClearGain = 1.02;
constexpr double kLeastTellingM = 1;

std::array<int, 3> sensor_channels(const Dataset& data, const std::vector<std::string>& given,
                                   const std::vector<std::string>& stems, const std::string& place) {
  if (given.empty()) {
    for (const Triad& triad : find_triads(data.channels)) {
      const auto is_its = [name = lower_case(triad.name)](const std::string& stem) {
        return stem.size() > 1 ? name.find(stem) != std::string::npos : (name + "_").starts_with(stem + "_");
      };
      if (std::ranges::any_of(stems, is_its)) return triad.channels;
    }
    throw InputError(place, "this sensor's three axes cannot be told from the channels' names",
                     fmt::format("List its x, y and z here. The channels are: {}.", join(data.channels)));
  }
  std::array<int, 3> channels{};
  for (size_t axis = 0; axis < 3; ++axis) {
    const auto found = std::ranges::find(data.channels, lower_case(given[axis]), lower_case);
    if (found == data.channels.end())
      throw InputError(place, "there is no channel " + in_quotes(given[axis]),
                       suggest(given[axis], data.channels));
    channels[axis] = static_cast<int>(found - data.channels.begin());
  }
  return channels;
}

Position unit_of(Position z) { return std::abs(z) > 0 ? z / std::abs(z) : z; }

class Calibrator {
 public:
  Calibrator(Dataset& data, const DataOptions& options)
      : data_(data), calibration_(*data.imu), rate_hz_(data.rate_hz) {
    calibration_.accelerometer = sensor_channels(data, options.journey.accelerometer, {"a", "acc"},
                                                 options.place("data.accelerometer"));
    calibration_.gyroscope =
        sensor_channels(data, options.journey.gyroscope, {"g", "w", "gyr", "angular", "rot"},
                        options.place("data.gyroscope"));
    std::ranges::copy_if(data.segments, std::back_inserter(training_),
                         [](const Segment& some) { return !some.test; });
    if (training_.empty())
      throw InputError(options.path.string(), "every journey is test data", "Change the split.");
    check_axes();
    find_up();
    find_turns(options.journey.gyro_scale);
    data.targets = has_axes_ ? std::vector<std::string>{kForward, kLeft, kDrift}
                             : std::vector<std::string>{kForward, kDrift};
  }

  void set_targets(const Segment& segment) const {
    const std::vector<double> angles = angles_of(segment);
    const auto heading = [&](int row) {
      return std::polar(1.0, calibration_.gyro_scale * angles[row] - calibration_.turn_bias * row / rate_hz_);
    };
    // These are prefix sums of the true direction, rotated back by the gyroscope's heading. With a perfect
    // heading, that direction would be constant.
    std::vector<Position> sums(1);
    for (int row = 0; row < segment.rows; ++row)
      sums.push_back(sums.back() + direction(segment, row) * conj(heading(row)) / rate_hz_);
    const int reach = std::min(static_cast<int>(kSteadyS * rate_hz_), segment.rows) / 2;
    Recording& recording = data_.recordings[segment.recording];
    recording.targets.resize(data_.rows(recording) * data_.targets.size());
    const Position* truth = &recording.journey.truth[segment.first_row];
    float* target = &recording.targets[segment.first_row * data_.targets.size()];
    for (int row = 0; row < segment.rows; ++row) {
      const int first = std::max(row - calibration_.stride, 0), middle = (first + row) / 2,
                centre = std::clamp(row, reach, segment.rows - reach);
      const Position before = sums[centre] - sums[centre - reach],
                     after = sums[centre + reach] - sums[centre];
      Position ahead = unit_of(direction(segment, middle));
      if (!has_axes_ && (ahead * conj(heading(middle) * (before + after))).real() < 0) ahead = -ahead;
      const Position velocity =
          (truth[row] - truth[first]) * conj(ahead) * (rate_hz_ / std::max(row - first, 1));
      *target++ = static_cast<float>(velocity.real());
      if (has_axes_) *target++ = static_cast<float>(velocity.imag());
      const bool tells = std::min(std::abs(before), std::abs(after)) > kLeastTellingM;
      *target++ = tells ? static_cast<float>(std::clamp(arg(before * conj(after)) * rate_hz_ / reach,
                                                        -kMostDrift, kMostDrift))
                        : 0;
    }
  }

 private:
  struct Glimpse {
    Position direction;
    double angle, time_s;
  };

  bool is_oriented(const Segment& segment) const {
    return !data_.recordings[segment.recording].journey.axes.empty();
  }

  void check_axes() {
    const auto oriented = [&](const Segment& segment) { return is_oriented(segment); };
    const auto lacking = std::ranges::find_if_not(training_, oriented);
    has_axes_ = lacking == training_.end();
    if (!has_axes_ && std::ranges::any_of(training_, oriented))
      data_.warnings.push_back(fmt::format(
          "the truth of {} has no orientations, so those of the others were not used; add them, or remove it",
          data_.recordings[lacking->recording].name));
  }

  // An accelerometer at rest points up. The sensor's most horizontal axis is taken as its front.
  void find_up() {
    double squares = 0, rows = 0;
    for (const Segment& segment : training_) {
      for (int row = 0; row < segment.rows; ++row, ++rows) {
        for (size_t axis = 0; axis < 3; ++axis)
          up_[axis] += data_.row(segment, row)[calibration_.accelerometer[axis]];
        squares += norm(velocity_at(data_, segment, row));
      }
    }
    calibration_.rms_speed = std::sqrt(squares / rows);
    const double length = std::max(std::hypot(up_[0], up_[1], up_[2]), 1e-30);
    for (double& part : up_) part /= length;
    front_ =
        std::ranges::min_element(up_, {}, [](double part) { return std::abs(part) > 0.5; }) - up_.begin();
  }

  Position direction(const Segment& segment, int row) const {
    return has_axes_ && is_oriented(segment)
               ? data_.recordings[segment.recording].journey.axes[segment.first_row + row][front_]
               : velocity_at(data_, segment, row);
  }

  // Integrates the yaw rate, in the gyroscope's own unit.
  std::vector<double> angles_of(const Segment& segment) const {
    std::vector<double> angles(segment.rows);
    for (int row = 0; row < segment.rows; ++row) {
      for (size_t axis = 0; axis < 3; ++axis)
        angles[row] += up_[axis] * data_.row(segment, row)[calibration_.gyroscope[axis]] / rate_hz_;
    }
    std::partial_sum(angles.begin(), angles.end(), angles.begin());
    return angles;
  }

  // Measures how well the integrated heading follows the true direction. Unlike least squares, it tolerates a
  // small offset between the clocks.
  double coherence(double scale, double bias) const {
    double total = 0;
    for (const std::vector<Glimpse>& piece : pieces_) {
      Position sum;
      for (const Glimpse& seen : piece)
        sum += seen.direction * std::polar(1.0, bias * seen.time_s - scale * seen.angle);
      total += std::abs(sum);
    }
    return total;
  }

  double best_bias(double scale) const {
    double best = 0, most = coherence(scale, 0);
    double reach = kMostBias, step = kFirstBiasStep;
    for (int pass = 0; pass < 6; ++pass, reach = step, step /= 3) {
      const double centre = best;
      const int steps = static_cast<int>(std::lround(reach / step));
      for (int i = -steps; i <= steps; ++i) {
        if (const double found = coherence(scale, centre + i * step); found > most)
          std::tie(most, best) = std::pair(found, centre + i * step);
      }
    }
    return best;
  }

  void find_turns(double given_scale) {
    const int every = std::max(1, static_cast<int>(rate_hz_ / 2));
    for (const Segment& segment : training_) {
      const std::vector<double> angles = angles_of(segment);
      for (int row = 0; row < segment.rows; row += every) {
        if (row == 0 || std::ssize(pieces_.back()) * every > kSteadyS * rate_hz_) pieces_.emplace_back();
        pieces_.back().push_back({direction(segment, row), angles[row], row / rate_hz_});
      }
    }
    constexpr double kDegree = std::numbers::pi / 180;
    double most = -1;
    // A negative scale suits positions whose x and y are north and east.
    for (const double scale : given_scale > 0 ? std::vector{given_scale, -given_scale}
                                              : std::vector{1.0, kDegree, -1.0, -kDegree}) {
      const double bias = best_bias(scale), found = coherence(scale, bias);
      if (found > kClearGain * most)
        std::tie(most, calibration_.gyro_scale, calibration_.turn_bias) = std::tuple(found, scale, bias);
    }
    for (size_t axis = 0; axis < 3; ++axis)
      calibration_.turn_weights[axis] = calibration_.gyro_scale * up_[axis];
    double whole = 0;
    for (const std::vector<Glimpse>& piece : pieces_) {
      for (const Glimpse& seen : piece) whole += std::abs(seen.direction);
    }
    if (most < 0.8 * whole)
      data_.warnings.emplace_back(
          "the gyroscope explains little of how the true path turns. Check data.gyro_scale and the clocks; "
          "if the body moves sideways, give the truth's orientation");
  }

  Dataset& data_;
  ImuCalibration& calibration_;
  double rate_hz_;
  bool has_axes_;
  std::vector<Segment> training_;
  std::array<double, 3> up_{};
  size_t front_ = 0;
  std::vector<std::vector<Glimpse>> pieces_;
};

}  // namespace

Position velocity_at(const Dataset& data, const Segment& segment, int offset) {
  const int reach = std::max(1, static_cast<int>(data.rate_hz / 2));
  const int first = std::max(offset - reach, 0), last = std::min(offset + reach, segment.rows - 1);
  const Position* truth = &data.recordings[segment.recording].journey.truth[segment.first_row];
  return (truth[last] - truth[first]) * (data.rate_hz / std::max(last - first, 1));
}

bool is_still(const Dataset& data, double speed) {
  return speed < std::min(0.05, 0.05 * data.imu->rms_speed);
}

void derive_motion(Dataset& data, const DataOptions& options, int stride) {
  ImuCalibration& calibration = data.imu.emplace(ImuCalibration{stride});
  const Calibrator calibrator(data, options);
  if (calibration.rms_speed == 0)
    throw InputError(options.place("data.truth"), "the training positions never change",
                     "Check their columns.");
  for (const Segment& segment : data.segments) {
    calibrator.set_targets(segment);
    calibration.has_fixes |=
        !segment.test &&
        std::ranges::any_of(data.recordings[segment.recording].journey.fixes, &Fix::has_position);
  }
  estimate_white_noise(data);
}

}  // namespace motesmith
