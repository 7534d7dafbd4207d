#include "data/checks/journey_checks.h"

#include <fmt/core.h>

#include "base/statistics.h"
#include "data/odometry/imu_calibration.h"

namespace motesmith {
namespace {

// Speeds outside this range, in m/s, suggest a wrong unit. It runs from a tortoise to an airliner.
constexpr double kSlowest = 0.003, kFastest = 300;
// The truth has a glitch if its speed exceeds this multiple of its 90th percentile.
constexpr double kJumpGain = 20;
constexpr double kWorstFixM = 20;

struct Survey {
  int covered_rows = 0;
  std::vector<double> speeds, fix_errors;
};

std::vector<Survey> survey_recordings(const Dataset& data) {
  std::vector<Survey> all(data.recordings.size());
  for (const Segment& segment : data.segments) {
    Survey& survey = all[segment.recording];
    const Journey& journey = data.recordings[segment.recording].journey;
    survey.covered_rows += segment.rows;
    for (int row = 0; row < segment.rows; ++row)
      survey.speeds.push_back(std::abs(velocity_at(data, segment, row)));
    for (const Fix& fix : journey.fixes) {
      if (fix.has_position() && fix.row >= segment.first_row && fix.row < segment.first_row + segment.rows)
        survey.fix_errors.push_back(
            std::abs(Position(fix.values.at("east"), fix.values.at("north")) - journey.truth[fix.row]));
    }
  }
  return all;
}

}  // namespace

void check_journeys(const Dataset& data, Inspection& result) {
  const std::vector<Survey> surveys = survey_recordings(data);
  std::vector<double> speeds, errors;
  for (const Survey& survey : surveys) {
    std::ranges::copy(survey.speeds, std::back_inserter(speeds));
    std::ranges::copy(survey.fix_errors, std::back_inserter(errors));
  }
  result.fixes = std::ssize(errors);
  if (!errors.empty()) result.fix_error_m = lower_quantile(errors, 0.5);
  const double brisk = std::max(lower_quantile(speeds, 0.9), 1.0);
  std::vector<std::string> uncovered, jumping, astray;
  for (size_t i = 0; i < surveys.size(); ++i) {
    const Survey& survey = surveys[i];
    const Recording& recording = data.recordings[i];
    if (2 * survey.covered_rows < data.rows(recording)) uncovered.push_back(recording.name);
    if (!survey.speeds.empty() && std::ranges::max(survey.speeds) > kJumpGain * brisk)
      jumping.push_back(recording.name);
    if (!survey.fix_errors.empty() && lower_quantile(survey.fix_errors, 0.5) > kWorstFixM)
      astray.push_back(recording.name);
  }
  result.warn("journeys whose truth covers under half of the IMU's rows", uncovered, "check the two clocks");
  result.warn("journeys whose truth jumps", jumping, "remove the rows that are wrong");
  result.warn(fmt::format("journeys whose fixes are mostly over {:g} m from the truth", kWorstFixM), astray,
              "check the clocks, and the order and signs of the columns");
  if (const double speed = data.imu->rms_speed; speed < kSlowest || speed > kFastest)
    result.warnings.push_back(fmt::format(
        "the truth moves at {:.3g} m/s; if that is wrong, give its unit, as in x_mm, or name its columns "
        "latitude and longitude",
        speed));
}

}  // namespace motesmith
