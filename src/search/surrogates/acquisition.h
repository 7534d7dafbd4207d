#pragma once

#include "search/observation.h"
#include "search/surrogates/hypervolume_improvement.h"

namespace motesmith {

// How much a point is worth trying: the logarithm of its expected improvement, times its chance of
// fitting and not failing, over a small power of its expected work. A factor without a model is left out.
struct Acquisition {
  std::optional<Posterior> score, log_work;
  double incumbent = 0;                         // the standardised score to improve on
  std::optional<HypervolumeImprovement> front;  // with several objectives, in place of the score
  std::vector<Posterior> log_usages;
  std::optional<Posterior> failure;  // above 0 where points fail

  bool avoids_failures = false;  // of points that may well fail
  std::vector<Point> leaders;    // the points that are best to search around, best first

  // Points that cannot exceed `floor` get only an upper bound, which saves most of the constraints' cost.
  Eigen::ArrayXd utility(const Eigen::MatrixXd& points, double floor) const;
  Eigen::ArrayXd log_feasibility(const Eigen::MatrixXd& points) const;
};

}  // namespace motesmith
