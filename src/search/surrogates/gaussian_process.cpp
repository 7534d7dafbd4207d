#include "search/surrogates/gaussian_process.h"

#include <Eigen/Cholesky>

#include <limits>

#include "base/error.h"

namespace motesmith {
namespace {

using Eigen::ArrayXXd;
using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr double kMeanVariance = 1;
// This share of the variance is added to the diagonal, so that equal points without noise can still be
// factorised.
constexpr double kJitter = 1e-8;

// Returns the pairwise distances times the square root of 5, computed by one matrix product.
ArrayXXd matern_distances(const MatrixXd& a, const MatrixXd& b) {
  MatrixXd squares = -2 * (a.transpose() * b);
  squares.colwise() += VectorXd(a.colwise().squaredNorm());
  squares.rowwise() += Eigen::RowVectorXd(b.colwise().squaredNorm());
  return (5 * squares.array().max(0)).sqrt();
}

ArrayXXd matern(const ArrayXXd& distances, const ArrayXXd& decays) {
  return (1 + distances + distances.square() * (1.0 / 3)) * decays;
}

// Adds the noise to a covariance, and replaces it by its Cholesky factor.
bool factorise(MatrixXd& covariance, const MaternKernel& kernel) {
  covariance.diagonal().array() += kernel.noise_variance + kJitter * (kernel.variance + kMeanVariance);
  return Eigen::LLT<Eigen::Ref<MatrixXd>>(covariance).info() == Eigen::Success;
}

MatrixXd whiten(const MatrixXd& factor, MatrixXd columns) {
  factor.triangularView<Eigen::Lower>().solveInPlace(columns);
  return columns;
}

MatrixXd solve(const MatrixXd& factor, MatrixXd columns) {
  columns = whiten(factor, std::move(columns));
  factor.transpose().triangularView<Eigen::Upper>().solveInPlace(columns);
  return columns;
}

}  // namespace

NegativeLogLikelihood negative_log_likelihood(const MaternKernel& kernel, const Samples& samples) {
  const MatrixXd scaled = kernel.inverse_lengths.asDiagonal() * samples.points;
  const ArrayXXd distances = matern_distances(scaled, scaled);
  const ArrayXXd decays = kernel.variance * (-distances).exp();
  const ArrayXXd signal = matern(distances, decays);
  MatrixXd factor = signal + kMeanVariance;
  if (!factorise(factor, kernel)) {
    return {std::numeric_limits<double>::infinity(), VectorXd::Zero(scaled.rows()), 0, 0};
  }

  // This is twice the gradient for each entry of the covariance, which is its inverse minus the weights'
  // outer product.
  MatrixXd gradients = solve(factor, MatrixXd::Identity(factor.rows(), factor.cols()));
  const VectorXd weights = gradients * samples.values;
  gradients.noalias() -= weights * weights.transpose();
  // A length scale's gradient is the sum of these terms, each times its pair's squared distance along that
  // coordinate. Expanding the square turns all those sums into one matrix product.
  const MatrixXd pulls = gradients.array() * (5.0 / 3) * (1 + distances) * decays;
  MatrixXd moments = scaled * VectorXd(pulls.colwise().sum()).asDiagonal();
  moments.noalias() -= scaled * pulls;
  return {.value = samples.values.dot(weights) / 2 + factor.diagonal().array().log().sum(),
          .by_length = moments.cwiseProduct(scaled).rowwise().sum(),
          .by_variance = (gradients.array() * signal).sum() / 2,
          .by_noise = kernel.noise_variance * gradients.trace() / 2};
}

GaussianProcess::GaussianProcess(MaternKernel kernel, const Samples& samples)
    : kernel_(std::move(kernel)),
      scaled_(kernel_.inverse_lengths.asDiagonal() * samples.points),
      factor_(covariance_with(samples.points)) {
  ensure(factorise(factor_, kernel_), "a covariance is positive definite");
  weights_ = solve(factor_, samples.values);
}

GpPrediction GaussianProcess::predict(const MatrixXd& points) const {
  MatrixXd covariance = covariance_with(points);
  Eigen::ArrayXd means = covariance.transpose() * weights_;
  const Eigen::ArrayXd explained = whiten(factor_, std::move(covariance)).colwise().squaredNorm();
  const double prior = kernel_.variance + kMeanVariance;
  return {std::move(means), (prior - explained).max(kJitter * prior).sqrt()};
}

Eigen::ArrayXd GaussianProcess::mean(const MatrixXd& points) const {
  return covariance_with(points).transpose() * weights_;
}

void GaussianProcess::believe(const VectorXd& point) {
  const Eigen::Index last = scaled_.cols();
  const VectorXd row = whiten(factor_, covariance_with(point));
  const double prior = kernel_.variance + kMeanVariance;
  factor_.conservativeResizeLike(MatrixXd::Zero(last + 1, last + 1));
  factor_.row(last).head(last) = row;
  factor_(last, last) = std::sqrt(std::max(prior - row.squaredNorm(), 0.0) + kJitter * prior);
  scaled_.conservativeResize(Eigen::NoChange, last + 1);
  scaled_.col(last) = kernel_.inverse_lengths.cwiseProduct(point);
  weights_.conservativeResizeLike(VectorXd::Zero(last + 1));
}

MatrixXd GaussianProcess::covariance_with(const MatrixXd& points) const {
  const ArrayXXd distances = matern_distances(scaled_, kernel_.inverse_lengths.asDiagonal() * points);
  return matern(distances, kernel_.variance * (-distances).exp()) + kMeanVariance;
}

}  // namespace motesmith
