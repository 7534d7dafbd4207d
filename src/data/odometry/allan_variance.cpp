#include "data/odometry/allan_variance.h"

#include <cmath>

#include "base/statistics.h"
#include "data/odometry/imu_calibration.h"

namespace motesmith {
namespace {

// A hand or an engine is never quite still, and its slow motion would swamp longer clusters.
constexpr double kStretchS = 2, kClusterS = 0.04;
constexpr int kFewestStretchRows = 16;

// Computes the overlapping Allan deviation, scaled to the standard deviation of one sample of white noise.
double white_noise_std(const Dataset& data, const Segment& stretch, size_t channel, int cluster) {
  std::vector<double> sums(1);
  for (int row = 0; row < stretch.rows; ++row) sums.push_back(sums.back() + data.row(stretch, row)[channel]);
  double squares = 0;
  int count = 0;
  for (; count + 2 * cluster <= stretch.rows; ++count)
    squares += std::pow(sums[count + 2 * cluster] - 2 * sums[count + cluster] + sums[count], 2);
  return std::sqrt(squares / (2.0 * cluster * std::max(count, 1)));
}

bool stays_still(const Dataset& data, const Segment& segment, int first, int rows) {
  for (int row = first; row < first + rows; ++row) {
    if (!is_still(data, std::abs(velocity_at(data, segment, row)))) return false;
  }
  return true;
}

}  // namespace

void estimate_white_noise(Dataset& data) {
  ImuCalibration& calibration = *data.imu;
  const int rows = std::max(static_cast<int>(kStretchS * data.rate_hz), kFewestStretchRows);
  std::vector<Segment> all, still;
  for (const Segment& segment : data.segments) {
    for (int first = 0; !segment.test && (first == 0 || first + rows <= segment.rows); first += rows) {
      all.push_back({segment.recording, segment.first_row + first, std::min(rows, segment.rows)});
      if (rows <= segment.rows && stays_still(data, segment, first, rows)) still.push_back(all.back());
    }
  }
  calibration.still_s = static_cast<double>(still.size()) * rows / data.rate_hz;
  const int cluster = still.empty() ? 1 : std::max(1, static_cast<int>(kClusterS * data.rate_hz));
  if (still.empty()) {
    still = {std::ranges::min(all, {}, [&](const Segment& stretch) {
      return std::pair(-stretch.rows, white_noise_std(data, stretch, calibration.accelerometer[2], 1));
    })};
  }
  for (size_t channel = 0; channel < data.channels.size(); ++channel) {
    std::vector<double> deviations(still.size());
    std::ranges::transform(still, deviations.begin(), [&](const Segment& stretch) {
      return white_noise_std(data, stretch, channel, cluster);
    });
    calibration.noise_stds.push_back(median(deviations, Middle::upper));
  }
}

}  // namespace motesmith
