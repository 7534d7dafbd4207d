#pragma once

#include "search/observation.h"
#include "search/surrogates/hypervolume_improvement.h"

namespace motesmith {

// The acquisition function, in logarithms. It is a point's expected improvement, times its probability of
// fitting and not failing, divided by a small power of its expected work. A factor without a model is left
// out.
struct Acquisition {
  std::optional<Posterior> score, log_work;
  double incumbent = 0;                         // This is the standardised score to improve on.
  std::optional<HypervolumeImprovement> front;  // With several objectives, this replaces the score.
  std::vector<Posterior> log_usages;
  std::optional<Posterior> failure;  // It is above 0 where points fail.
  Eigen::MatrixXd misses;            // Each column is a point that failed, or was over a limit.

  bool avoids_failures = false;  // If it is true, a likely failure is penalised more heavily.
  std::vector<Point> leaders;    // These are the best points to search around, best first.

  // For a point that cannot exceed `floor`, this returns only an upper bound, which skips the expensive
  // constraint models.
  Eigen::ArrayXd utility(const Eigen::MatrixXd& points, double floor) const;
  Eigen::ArrayXd log_feasibility(const Eigen::MatrixXd& points) const;
};

}  // namespace motesmith
