#pragma once

#include "data/windows.h"
#include "deploy/stream_runner.h"
#include "odometry/filter_note.h"
#include "problem/intervals.h"

namespace motesmith {

inline constexpr const char *kAte = "ate_m", *kRte = "rte_m", *kFusedAte = "fused_ate_m",
                            *kHeldAte = "gps_ate_m";

// A segment's fixes, thinned to one in `every` if that is set. The first is `phase` of that interval late.
std::vector<Fix> fixes_of(const Dataset& data, const Segment& segment, Extent every = {}, double phase = 0);
// A segment's fixes as a filter takes them.
std::vector<TimedFix> timed_fixes(std::span<const Fix> fixes, const Segment& segment,
                                  const FilterNote& filter);

// A filter's estimate after each window of a stream.
struct Trajectory {
  // `results` are a stream's, with the results of its fixes among them.
  Trajectory(const std::vector<float>& results, const FilterNote& filter, WindowShape shape,
             const std::vector<TimedFix>& fixes);

  std::vector<int> rows;                    // the last of each window
  std::vector<std::vector<float>> reports;  // as ops::kalman_report
  std::vector<Position> positions;
  std::vector<std::array<double, 3>> covariances;  // of east, of north, and between the two
};

// The errors of one journey, or sums of those, from which their figures follow.
class PathErrors {
 public:
  // Adds a trajectory that had no fixes. It is moved to the true start, and turned to fit the truth over its
  // first span. The result is the trajectory so placed.
  std::vector<Position> add_inertial(const Dataset& data, const Segment& segment,
                                     const Trajectory& trajectory, double span_s);
  // Adds a trajectory that had fixes, from the first fix on, without moving it. Its error then scores the
  // journey.
  void add_fused(const Dataset& data, const Segment& segment, std::span<const Fix> fixes,
                 const Trajectory& trajectory);
  PathErrors& operator+=(const PathErrors& more);

  Measures measures() const;
  // The figures of all these journeys together, with intervals.
  static std::map<std::string, Figure> figures_of(const std::vector<PathErrors>& journeys);

  // These are for tuning. The squares of the offsets sum to the squared errors of all the results. Those of
  // the surprises sum to a constant, less twice the log-likelihood of the true positions.
  std::vector<double> offsets, surprises;

 private:
  // Each journey's root mean square counts for as many results as it has.
  double rows_ = 0, absolute_ = 0;
  double relative_ = 0, moved_ = 0, scored_ = 0;
  double fused_rows_ = 0, fused_ = 0, held_ = 0, covered_ = 0;
};

}  // namespace motesmith
