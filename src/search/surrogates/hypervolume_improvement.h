#pragma once

#include "search/surrogates/surrogate.h"

namespace motesmith {

// The hypervolume that a point is expected to add to a Pareto front, in the models' standardised units.
//
// That is the integral, over all that the front does not dominate, of the chance that the point does. It is
// taken along random rays from a corner below the front, so its cost does not grow with the objectives.
class HypervolumeImprovement {
 public:
  // `reached` has the points that are known to fit, or taken to.
  HypervolumeImprovement(std::vector<Posterior> objectives, const Eigen::MatrixXd& reached, Random& random);

  Eigen::ArrayXd log_gain(const Eigen::MatrixXd& points) const;
  // The columns of `reached` that are on the front.
  const std::vector<size_t>& members() const { return members_; }

 private:
  std::vector<Posterior> objectives_;
  std::vector<size_t> members_;
  Eigen::ArrayXXd marks_;      // a column for each place where the integrand is taken
  Eigen::ArrayXd log_shares_;  // of the volume that each stands for
};

}  // namespace motesmith
