#include "data/odometry/imu_calibration.h"

#include <fmt/core.h>

#include <cmath>
#include <numbers>
#include <numeric>

#include "base/error.h"
#include "base/statistics.h"
#include "base/text.h"
#include "data/detect/sensors.h"
#include "data/odometry/allan_variance.h"
#include "data/text/names.h"

extern "C" {
#include "runtime/filters/ms_attitude.h"
}

namespace motesmith {
namespace {

// A gyroscope's bias is assumed to be constant for this long.
constexpr double kSteadyS = 40;
constexpr double kMostBias = 0.15, kFirstBiasStep = 0.02, kMostDrift = 0.05;  // These are in rad/s.
// Another unit or sign must explain the turns this much better to be chosen.
constexpr double kClearGain = 1.02;
constexpr double kLeastTellingM = 1;
// On average over this long before and after, a body goes the way that it faces.
constexpr double kFacingS = 60;
// A target is the mean velocity over this long before and after. The sway of each step is large and easy to
// predict, so it would take up most of the training, although it moves a body nowhere.
constexpr double kSwayS = 1;
constexpr double kAttitudeS = 2, kTurnStepS = 0.25;

std::optional<std::array<int, 3>> named_sensor(const Dataset& data, const std::vector<std::string>& stems) {
  for (const Triad& triad : find_triads(data.channels)) {
    const auto is_its = [name = lower_case(triad.name)](const std::string& stem) {
      return stem.size() > 1 ? name.find(stem) != std::string::npos : (name + "_").starts_with(stem + "_");
    };
    if (std::ranges::any_of(stems, is_its)) return triad.channels;
  }
  return std::nullopt;
}

std::array<int, 3> sensor_channels(const Dataset& data, const std::vector<std::string>& given,
                                   const std::vector<std::string>& stems, const std::string& place) {
  if (given.empty()) {
    if (const auto found = named_sensor(data, stems)) return *found;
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

// From the prefix sums of some values, gives a multiple of their mean around each. The weights fall to 0 at
// `reach`.
std::vector<Position> triangular_means(const std::vector<Position>& sums, int reach) {
  const int count = static_cast<int>(sums.size()) - 1;
  std::vector<Position> twice(1), means(count);
  for (int at = -reach; at <= count + reach; ++at)
    twice.push_back(twice.back() + sums[std::clamp(at, 0, count)]);
  for (int at = 0; at < count; ++at)
    means[at] = twice[at + 2 * reach + 1] - 2.0 * twice[at + reach + 1] + twice[at + 1];
  return means;
}

class Calibrator {
 public:
  Calibrator(Dataset& data, const DataOptions& options)
      : data_(data), calibration_(*data.imu), rate_hz_(data.rate_hz) {
    calibration_.accelerometer = sensor_channels(data, options.journey.accelerometer, {"a", "acc"},
                                                 options.place("data.accelerometer"));
    calibration_.gyroscope =
        sensor_channels(data, options.journey.gyroscope, {"g", "w", "gyr", "angular", "rot"},
                        options.place("data.gyroscope"));
    const auto compass = named_sensor(data, {"m", "mag", "compass"});
    if (compass != calibration_.accelerometer && compass != calibration_.gyroscope)
      calibration_.magnetometer = compass;
    std::ranges::copy_if(data.segments, std::back_inserter(training_),
                         [](const Segment& some) { return !some.test; });
    if (training_.empty())
      throw InputError(options.path.string(), "every journey is test data", "Change the split.");
    check_axes();
    find_up();
    find_turns(options.journey.gyro_scale);
    find_side();
    data.targets = {kForward, kLeft, kDrift};
  }

  void set_targets(const Segment& segment) const {
    const std::vector<double> angles = angles_of(segment, calibration_.gyro_scale);
    const auto heading = [&](int row) {
      return std::polar(1.0, calibration_.gyro_scale * angles[row] - calibration_.turn_bias * row / rate_hz_);
    };
    // These are prefix sums of the true direction, rotated back by the gyroscope's heading. With a perfect
    // heading, that direction would be constant.
    std::vector<Position> sums(1);
    for (int row = 0; row < segment.rows; ++row)
      sums.push_back(sums.back() + direction(segment, row) * conj(heading(row)) / rate_hz_);
    const std::vector<Position> facings = triangular_means(sums, static_cast<int>(kFacingS * rate_hz_));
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
      const Position ahead = unit_of(has_axes_ && is_oriented(segment) ? direction(segment, middle)
                                                                       : heading(middle) * facings[middle]);
      const int around = static_cast<int>(kSwayS * rate_hz_);
      const int from = std::max(std::min(first, middle - around), 0),
                to = std::min(std::max(row, middle + around), segment.rows - 1);
      const Position velocity = (truth[to] - truth[from]) * conj(ahead) * (rate_hz_ / std::max(to - from, 1));
      *target++ = static_cast<float>(velocity.real());
      *target++ = static_cast<float>(velocity.imag());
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
    std::ranges::copy(up_, calibration_.up.begin());
    front_ =
        std::ranges::min_element(up_, {}, [](double part) { return std::abs(part) > 0.5; }) - up_.begin();
  }

  Position direction(const Segment& segment, int row) const {
    return has_axes_ && is_oriented(segment)
               ? data_.recordings[segment.recording].journey.axes[segment.first_row + row][front_]
               : velocity_at(data_, segment, row);
  }

  // A turn throws a body sideways, which shows the plane that it is nearly symmetric about.
  void find_side() {
    const ms_vector_t up{calibration_.up[0], calibration_.up[1], calibration_.up[2]};
    ms_vector_t thrown{};
    for (const Segment& segment : training_) {
      for (int row = 0; row < segment.rows; ++row) {
        const float* readings = data_.row(segment, row);
        const double turn = ms_vector_dot(up, ms_vector_at(readings, calibration_.gyroscope.data(), 1)) -
                            calibration_.turn_bias / calibration_.gyro_scale;
        thrown = ms_vector_add(thrown, static_cast<float>(turn * std::abs(velocity_at(data_, segment, row))),
                               ms_vector_at(readings, calibration_.accelerometer.data(), 1));
      }
    }
    ms_vector_t side = ms_vector_add(thrown, -ms_vector_dot(thrown, up), up);
    // With orientations, the targets are in the sensor's own axes.
    if (has_axes_ || !std::isnormal(ms_vector_dot(side, side))) {
      std::array<float, 3> front{};
      front[front_] = 1;
      side = ms_vector_cross(up, {front[0], front[1], front[2]});
    }
    const float length = std::max(std::sqrt(ms_vector_dot(side, side)), 1e-30F);
    calibration_.side = {side.x / length, side.y / length, side.z / length};
  }

  // Integrates the turn as the device does, in the gyroscope's own unit.
  std::vector<double> angles_of(const Segment& segment, double gyro_scale) const {
    const std::vector<int> axes = calibration_.axes();
    const int step = std::max(1, static_cast<int>(kTurnStepS * rate_hz_)),
              longest = std::max(step, static_cast<int>(kAttitudeS * rate_hz_));
    std::vector<double> angles(segment.rows);
    for (int first = 0; first < segment.rows; first += step) {
      const int end = std::min(first + step, segment.rows), length = std::min(end, longest);
      std::array<float, MS_ATTITUDE_VALUES> attitude{};
      ms_attitude(data_.row(segment, end - length), length, static_cast<int>(data_.channels.size()),
                  axes.data(), static_cast<float>(std::abs(gyro_scale) / rate_hz_), calibration_.up.data(),
                  end - first, attitude.data());
      std::fill_n(&angles[first], end - first, attitude[MS_ATTITUDE_TURN] / rate_hz_);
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

  void take_glimpses(double gyro_scale) {
    const int every = std::max(1, static_cast<int>(rate_hz_ / 2));
    pieces_.clear();
    for (const Segment& segment : training_) {
      const std::vector<double> angles = angles_of(segment, gyro_scale);
      for (int row = 0; row < segment.rows; row += every) {
        if (row == 0 || std::ssize(pieces_.back()) * every > kSteadyS * rate_hz_) pieces_.emplace_back();
        pieces_.back().push_back({direction(segment, row), angles[row], row / rate_hz_});
      }
    }
  }

  void find_turns(double given_scale) {
    constexpr double kDegree = std::numbers::pi / 180;
    double most = -1;
    for (const double unit : given_scale > 0 ? std::vector{given_scale} : std::vector{1.0, kDegree}) {
      take_glimpses(unit);
      // A negative scale suits positions whose x and y are north and east.
      for (const double scale : {unit, -unit}) {
        const double bias = best_bias(scale), found = coherence(scale, bias);
        if (found > kClearGain * most)
          std::tie(most, calibration_.gyro_scale, calibration_.turn_bias) = std::tuple(found, scale, bias);
      }
    }
    double whole = 0;
    for (const std::vector<Glimpse>& piece : pieces_) {
      for (const Glimpse& seen : piece) whole += std::abs(seen.direction);
    }
    if (most < 0.8 * whole)
      data_.warnings.emplace_back(
          "the gyroscope explains little of how the true path turns. Check data.gyro_scale and the clocks; "
          "if the body has no usual front, give the truth's orientation");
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
  std::vector<double> accuracies;
  for (const Segment& segment : data.segments) {
    calibrator.set_targets(segment);
    for (const Fix& fix : data.recordings[segment.recording].journey.fixes) {
      if (segment.test || !fix.has_position()) continue;
      calibration.has_fixes = true;
      if (fix.stated_accuracy() > 0) accuracies.push_back(fix.stated_accuracy());
    }
  }
  if (!accuracies.empty()) calibration.usual_accuracy = median(accuracies, Middle::upper);
  estimate_white_noise(data);
}

}  // namespace motesmith
