#pragma once

#include "data/windows.h"
#include "problem/intervals.h"
#include "deploy/stream_runner.h"
#include "odometry/filter_note.h"

namespace motesmith {

inline constexpr const char *kAte = "ate_m", *kRte = "rte_m", *kFusedAte = "fused_ate_m";

// A segment's fixes as a filter takes them.
std::vector<TimedFix> fixes_in(const Dataset& data, const Segment& segment, const FilterNote& filter);

// What a filter believed after each window of a stream.
struct Trajectory {
  // `results` are a stream's, with those of its fixes among them.
  Trajectory(const std::vector<float>& results, const FilterNote& filter, WindowShape shape,
         const std::vector<TimedFix>& fixes);

  std::vector<int> rows;                    // the last of each window
  std::vector<std::vector<float>> reports;  // as ops::kalman_report
  std::vector<Position> positions;
  std::vector<std::array<double, 3>> covariances;  // east, north, and between them
};

// Sums over journeys, from which their figures follow.
class PathErrors {
 public:
  // With no fixes. The course starts at the true position, turned to fit the truth over its first span.
  // Gives it so placed.
  std::vector<Position> add_inertial(const Dataset& data, const Segment& segment, const Trajectory& trajectory,
                                     double span_s);
  // From the first fix on, and as it is.
  void add_fused(const Dataset& data, const Segment& segment, const Trajectory& trajectory);
  PathErrors& operator+=(const PathErrors& more);

  Measures measures() const;
  // Of all these journeys together, with intervals.
  static std::map<std::string, Figure> figures_of(const std::vector<PathErrors>& journeys);
  // The mean log-density of the true positions under the fused covariances.
  double likelihood() const { return log_densities_ / fused_rows_; }

 private:
  // Each journey's root mean square counts for as many results as it has.
  double rows_ = 0, absolute_ = 0;
  double relative_ = 0, moved_ = 0;
  double fused_rows_ = 0, fused_ = 0, held_ = 0, covered_ = 0, log_densities_ = 0;
};

}  // namespace motesmith
