#pragma once

#include "search/surrogates/surrogate.h"

namespace motesmith {

// The expected hypervolume improvement of a point over a Pareto front, in the models' standardised units.
//
// It is the integral, over the region that the front does not dominate, of the probability that the point
// dominates it. The integral is taken along random rays from a corner below the front, so its cost does not
// grow with the number of objectives.
class HypervolumeImprovement {
 public:
  // `reached` holds the points that are known or assumed to fit.
  HypervolumeImprovement(std::vector<Posterior> objectives, const Eigen::MatrixXd& reached, Random& random);

  Eigen::ArrayXd log_gain(const Eigen::MatrixXd& points) const;
  // Returns the columns of `reached` that are on the front.
  const std::vector<size_t>& members() const { return members_; }

 private:
  std::vector<Posterior> objectives_;
  std::vector<size_t> members_;
  Eigen::ArrayXXd marks_;      // Each column is a point at which the integrand is evaluated.
  Eigen::ArrayXd log_shares_;  // Each is the logarithm of the volume that its point stands for.
};

}  // namespace motesmith
