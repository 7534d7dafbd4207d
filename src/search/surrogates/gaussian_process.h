#pragma once

#include <Eigen/Core>

#include <vector>

namespace motesmith {

// A Matern 5/2 covariance for values of about unit variance, plus a constant that stands for their
// unknown mean. Throughout, a matrix of points has a column for each.
struct Kernel {
  Eigen::VectorXd inverse_lengths;  // for each coordinate
  double variance = 1, noise_variance = 0;
};

struct Samples {
  Eigen::MatrixXd points;
  Eigen::VectorXd values;
};

// The negative log marginal likelihood, less a constant, and its derivatives by the logarithm of each
// length, of the variance and of the noise's variance.
struct NegativeLogLikelihood {
  double value;
  Eigen::VectorXd by_length;
  double by_variance, by_noise;
};

NegativeLogLikelihood negative_log_likelihood(const Kernel& kernel, const Samples& samples);

// Of the function itself, without the noise.
struct GpPrediction {
  Eigen::ArrayXd mean, std_dev;
};

class GaussianProcess {
 public:
  GaussianProcess(Kernel kernel, const Samples& samples);

  GpPrediction predict(const Eigen::MatrixXd& points) const;
  // Far cheaper than the deviation.
  Eigen::ArrayXd mean(const Eigen::MatrixXd& points) const;
  // Takes the function's value at a point to be exactly the present mean. That changes no mean, and removes
  // the uncertainty nearby.
  void believe(const Eigen::VectorXd& point);

  const Kernel& kernel() const { return kernel_; }

 private:
  Eigen::MatrixXd covariance_with(const Eigen::MatrixXd& points) const;

  Kernel kernel_;
  Eigen::MatrixXd scaled_;  // the points, in units of the lengths
  Eigen::MatrixXd factor_;  // the covariance's Cholesky factor, in the lower triangle
  Eigen::VectorXd weights_;
};

}  // namespace motesmith
