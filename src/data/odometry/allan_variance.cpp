#include "data/odometry/allan_variance.h"

#include <cmath>

#include "data/odometry/imu_calibration.h"

namespace motesmith {
namespace {

constexpr double kShortestStillS = 2;
// Fewer clusters than this give too rough an estimate.
constexpr int kFewestClusters = 16;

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

Segment longest_still(const Dataset& data) {
  Segment longest;
  for (const Segment& segment : data.segments) {
    for (int row = 0, first = 0; !segment.test && row < segment.rows; ++row) {
      if (!is_still(data, std::abs(velocity_at(data, segment, row)))) first = row + 1;
      if (row + 1 - first > longest.rows)
        longest = {segment.recording, segment.first_row + first, row + 1 - first};
    }
  }
  return longest;
}

Segment quietest(const Dataset& data, int rows) {
  std::vector<Segment> stretches;
  for (const Segment& segment : data.segments) {
    for (int first = 0; !segment.test && (first == 0 || first + rows <= segment.rows); first += rows)
      stretches.push_back({segment.recording, segment.first_row + first, std::min(rows, segment.rows)});
  }
  return std::ranges::min(stretches, {}, [&](const Segment& stretch) {
    return std::pair(-stretch.rows, white_noise_std(data, stretch, data.imu->accelerometer[2], 1));
  });
}

}  // namespace

void estimate_white_noise(Dataset& data) {
  ImuCalibration& calibration = *data.imu;
  const int fewest = std::max(static_cast<int>(kShortestStillS * data.rate_hz), kFewestClusters);
  Segment stretch = longest_still(data);
  int cluster = 1;
  if (stretch.rows >= fewest) {
    calibration.still_s = stretch.rows / data.rate_hz;
    // The ends of the interval are dropped, since they may hold the start of a movement.
    stretch = {stretch.recording, stretch.first_row + stretch.rows / 8, stretch.rows * 3 / 4};
    cluster = std::max(1, std::min(stretch.rows / kFewestClusters, static_cast<int>(data.rate_hz)));
  } else {
    stretch = quietest(data, fewest);
  }
  for (size_t channel = 0; channel < data.channels.size(); ++channel)
    calibration.noise_stds.push_back(white_noise_std(data, stretch, channel, cluster));
}

}  // namespace motesmith
