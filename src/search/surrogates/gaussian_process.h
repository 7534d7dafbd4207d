#pragma once

#include <Eigen/Core>

#include <vector>

namespace motesmith {

// A Matern 5/2 covariance for values of about unit variance, plus a constant that stands for their unknown
// mean. In this file, a matrix of points has a column for each point.
struct MaternKernel {
  Eigen::VectorXd inverse_lengths;  // There is one for each coordinate.
  double variance = 1, noise_variance = 0;
};

struct Samples {
  Eigen::MatrixXd points;
  Eigen::VectorXd values;
};

// The negative log marginal likelihood, up to a constant. The gradients are with respect to the logarithms of
// the length scales, the variance and the noise variance.
struct NegativeLogLikelihood {
  double value;
  Eigen::VectorXd by_length;
  double by_variance, by_noise;
};

NegativeLogLikelihood negative_log_likelihood(const MaternKernel& kernel, const Samples& samples);

// The predicted distribution of the function itself, without the observation noise.
struct GpPrediction {
  Eigen::ArrayXd mean, std_dev;
};

class GaussianProcess {
 public:
  GaussianProcess(MaternKernel kernel, const Samples& samples);

  GpPrediction predict(const Eigen::MatrixXd& points) const;
  // This is far cheaper than `predict`, since it skips the standard deviation.
  Eigen::ArrayXd mean(const Eigen::MatrixXd& points) const;
  // Adds a noise-free observation that equals the current mean, as the kriging believer heuristic does. That
  // changes no mean, and removes the uncertainty nearby.
  void believe(const Eigen::VectorXd& point);

  const MaternKernel& kernel() const { return kernel_; }

 private:
  Eigen::MatrixXd covariance_with(const Eigen::MatrixXd& points) const;

  MaternKernel kernel_;
  Eigen::MatrixXd scaled_;  // These are the points, divided by the length scales.
  Eigen::MatrixXd factor_;  // The covariance's Cholesky factor is in the lower triangle.
  Eigen::VectorXd weights_;
};

}  // namespace motesmith
