#pragma once

#include "search/surrogates/encoding.h"
#include "search/surrogates/gaussian_process.h"

namespace motesmith {

// A Gaussian process over standardised values, and the way back: value = centre + scale * standardised.
struct Posterior {
  GaussianProcess process;
  double centre, scale;

  // The logarithm of the chance that each point's value, noise included, is below `limit`.
  Eigen::ArrayXd log_chance_below(const Eigen::MatrixXd& points, double limit) const;
};

// The observed values of one quantity, and a model of them whose cost is bounded however many they are.
//
// Fitting the kernel is most of that cost, so it is fitted to the first so many values, at counts that grow
// geometrically, and kept. The model is thus a function of the values alone, and not of when it was asked
// for.
class Surrogate {
 public:
  struct Settings {
    size_t most_samples, most_fitted;  // for the posterior, and for the kernel
    double refit_growth;
    bool warp = false;  // compress a long tail of low values
  };

  // The encoding must outlive it.
  Surrogate(const Encoding& encoding, Settings settings) : encoding_(&encoding), settings_(settings) {}

  void add(const Eigen::VectorXd& point, double value);
  bool empty() const { return values_.empty(); }
  double highest() const;
  Posterior posterior();

 private:
  Samples select(size_t among_first, size_t count) const;

  const Encoding* encoding_;
  Settings settings_;
  std::vector<Eigen::VectorXd> points_;
  std::vector<double> values_;
  Kernel kernel_;
  size_t fitted_count_ = 0;
};

}  // namespace motesmith
