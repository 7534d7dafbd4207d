#include "search/surrogates/kernel_fit.h"

#include <lbfgs.h>

#include <limits>
#include <memory>

namespace motesmith {
namespace {

using Eigen::VectorXd;

struct LogNormal {
  double median, sigma;

  double at(double sigmas) const { return median * std::exp(sigma * sigmas); }
};

// Length scales are in units of the distance between two random points, so they grow with the number of
// parameters. Otherwise no point of a large space would say anything about another.
constexpr LogNormal kSharedLength{1.0, 0.5};
constexpr LogNormal kOwnLength{1, 1.0};
constexpr LogNormal kVariance{1, 1};
constexpr LogNormal kNoiseVariance{0.02, 2};
// No fit comes near this bound, but a line search may try any value.
constexpr double kMostSigmas = 8;
constexpr int kIterations = 20, kLineSearchSteps = 5;

// Each unknown is measured in standard deviations of its prior, which also conditions the problem well.
enum Unknown { shared_length, variance, noise_variance, first_own_length };

class Fit {
 public:
  Fit(const Encoding& encoding, const Samples& samples)
      : owners_(encoding.owners()),
        samples_(samples),
        spreads_(encoding.spreads()),
        best_(VectorXd::Zero(first_own_length + spreads_.size())) {}

  MaternKernel prior() const { return kernel_at(VectorXd::Zero(best_.size())); }

  MaternKernel solve() {
    const int count = static_cast<int>(best_.size());
    const std::unique_ptr<double, void (*)(double*)> unknowns(lbfgs_malloc(count), lbfgs_free);
    if (!unknowns) throw std::bad_alloc();
    std::fill_n(unknowns.get(), count, 0.0);
    lbfgs_parameter_t settings;
    lbfgs_parameter_init(&settings);
    settings.max_iterations = kIterations;
    settings.max_linesearch = kLineSearchSteps;
    settings.epsilon = 1e-2;
    // The status is ignored, since the best point that it has seen is good enough.
    lbfgs(
        count, unknowns.get(), nullptr,
        [](void* fit, const double* at, double* gradient, int, double) {
          return static_cast<Fit*>(fit)->evaluate(at, gradient);
        },
        nullptr, this, &settings);
    return kernel_at(best_);
  }

 private:
  MaternKernel kernel_at(const VectorXd& unknowns) const {
    const VectorXd bounded = unknowns.cwiseMax(-kMostSigmas).cwiseMin(kMostSigmas);
    const double shared = kSharedLength.at(bounded[shared_length]) * std::sqrt(spreads_.size());
    MaternKernel kernel{VectorXd(owners_.size()), kVariance.at(bounded[variance]),
                        kNoiseVariance.at(bounded[noise_variance])};
    for (int i = 0; i < std::ssize(owners_); ++i) {
      const double own = kOwnLength.at(bounded[first_own_length + owners_[i]]);
      kernel.inverse_lengths[i] = 1 / (shared * own * spreads_[owners_[i]]);
    }
    return kernel;
  }

  double evaluate(const double* at, double* gradient) {
    const VectorXd unknowns = VectorXd::Map(at, best_.size());
    const NegativeLogLikelihood data = negative_log_likelihood(kernel_at(unknowns), samples_);
    VectorXd::Map(gradient, best_.size()) = unknowns;
    gradient[shared_length] += kSharedLength.sigma * data.by_length.sum();
    gradient[variance] += kVariance.sigma * data.by_variance;
    gradient[noise_variance] += kNoiseVariance.sigma * data.by_noise;
    for (int i = 0; i < std::ssize(owners_); ++i) {
      gradient[first_own_length + owners_[i]] += kOwnLength.sigma * data.by_length[i];
    }
    const double value = data.value + unknowns.squaredNorm() / 2;
    if (value < lowest_) {
      lowest_ = value;
      best_ = unknowns;
    }
    return value;
  }

  const std::vector<int>& owners_;
  const Samples& samples_;
  VectorXd spreads_, best_;
  double lowest_ = std::numeric_limits<double>::infinity();
};

}  // namespace

MaternKernel fit_kernel(const Encoding& encoding, const Samples& samples) {
  Fit fit(encoding, samples);
  // Equal values keep the prior, since a fit would conclude that nothing ever varies.
  return samples.values.minCoeff() == samples.values.maxCoeff() ? fit.prior() : fit.solve();
}

}  // namespace motesmith
