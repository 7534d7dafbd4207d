#include "odometry/odometry_commands.h"

#include <fmt/format.h>

#include "base/text.h"
#include "data/load.h"
#include "odometry/path_scoring.h"
#include "windowed/front_ends/program_input.h"
#include "windowed/predict.h"

namespace motesmith {

Json imu_json(const Inspection& seen) {
  const ImuCalibration& inertia = seen.imu.value();
  return {{"speed_mps", inertia.rms_speed},  {"fixes", seen.fixes},
          {"fix_error_m", seen.fix_error_m}, {"gyro_scale", inertia.gyro_scale},
          {"turn_bias", inertia.turn_bias},  {"white_noise", inertia.noise_stds},
          {"still_s", inertia.still_s}};
}

TextTable imu_facts(const Inspection& seen) {
  const ImuCalibration& inertia = seen.imu.value();
  return {{"Speed", fmt::format("{:.3g} m/s, as a root mean square", inertia.rms_speed)},
          {"Fixes", seen.fixes == 0 ? "none"
                                    : fmt::format("{}, at a median of {:.3g} m from the truth",
                                                  with_commas(seen.fixes), seen.fix_error_m)},
          {"Gyroscope", fmt::format("{:.4g} rad/s a unit, with a bias of {:.3g} rad/s about the vertical",
                                    inertia.gyro_scale, inertia.turn_bias)},
          {"White noise",
           fmt::format("{:.2g} a sample, {}", fmt::join(inertia.noise_stds, ", "),
                       inertia.still_s > 0
                           ? fmt::format("by the Allan variance of {:.0f} s at rest", inertia.still_s)
                           : "from the quietest 2 s, since the training data is never still")}};
}

api::Answer predict_paths(const PredictRequest& request) {
  const ProgramSetup& setup = request.setup;
  const Deployment& deployment = request.deployment;
  const DataOptions reading = reading_for(request, TargetType::positions);
  const FilterNote filter = stored_filter(setup);
  const StreamRunner run = stream_on(request.device, deployment);
  const auto states = std::ssize(filter.states);
  Json points = Json::array(), origins = Json::object();
  TextTable table{{"File", "Time", "East", "North", "Deviation"}};
  std::vector<std::string> warnings;
  std::string notes;
  for (const fs::path& file : request.files) {
    const Dataset data = load_as_trained(setup, reading, file);
    std::ranges::copy(data.warnings, std::back_inserter(warnings));
    const Journey& journey = data.recordings[0].journey;
    if (journey.fixes.empty() && !filter.measured.empty())
      warnings.push_back(file.string() +
                         ": no fixes lie beside it, so its path starts at 0, heading east, and its place in "
                         "the world is unknown");
    if (journey.is_geodetic) {
      origins[file.string()] = {{"latitude", journey.origin.imag()}, {"longitude", journey.origin.real()}};
      notes += fmt::format("{} is in metres from latitude {:.7f}, longitude {:.7f}.\n", file.string(),
                           journey.origin.imag(), journey.origin.real());
    }
    const size_t before = points.size();
    for (const Segment& segment : data.segments) {
      const std::vector<TimedFix> fixes = timed_fixes(fixes_of(data, segment), segment, filter);
      const Trajectory trajectory(
          run(program_input(data, segment, 0, segment.rows, setup.count_scales), fixes), filter,
          deployment.window, fixes);
      for (size_t i = 0; i < trajectory.rows.size(); ++i) {
        const std::vector<float>& report = trajectory.reports[i];
        const Position at = trajectory.positions[i] + (journey.is_geodetic ? Position() : journey.origin);
        const double time_s = segment.start_s + trajectory.rows[i] / setup.rate_hz;
        points.push_back({{"file", file.string()},
                          {"time_s", time_s},
                          {"row", segment.first_row + trajectory.rows[i]},
                          {"east", at.real()},
                          {"north", at.imag()},
                          {"state", std::vector(report.begin(), report.begin() + states)},
                          {"covariance", std::vector(report.begin() + states, report.end() - 1)},
                          {"refused_fixes", static_cast<int>(report.back())}});
        table.push_back({file.string(), fmt::format("{:.2f} s", time_s), fmt::format("{:.2f}", at.real()),
                         fmt::format("{:.2f}", at.imag()),
                         fmt::format("{:.3g} m", std::sqrt(trajectory.covariances[i][0] +
                                                           trajectory.covariances[i][1]))});
      }
    }
    if (points.size() == before) refuse_short(file, deployment.window);
  }
  return answer({{"states", filter.states}, {"path", points}, {"origins", origins}, {"warnings", warnings}},
                notes + aligned(table), warnings);
}

}  // namespace motesmith
