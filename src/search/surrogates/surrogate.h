#pragma once

#include "search/observation.h"
#include "search/surrogates/encoding.h"
#include "search/surrogates/gaussian_process.h"

namespace motesmith {

// A Gaussian process over standardised values. The original value is centre + scale * standardised.
struct Posterior {
  GaussianProcess process;
  double centre, scale;

  // Returns for each point the log probability that its value, noise included, is below `limit`.
  Eigen::ArrayXd log_chance_below(const Eigen::MatrixXd& points, double limit) const;
};

// Holds the observed values of one quantity, and models them at a cost that is bounded however many there
// are.
//
// Fitting the kernel is most of that cost. So it is fitted to a prefix of the values, whose length grows
// geometrically, and is cached. The model therefore depends only on the values, and not on when it was asked
// for.
class Surrogate {
 public:
  struct Settings {
    size_t most_samples, most_fitted;  // They limit the samples in the posterior, and in the kernel's fit.
    double refit_growth;
    bool warp = false;  // If it is true, a long tail of low values is compressed.
  };

  // The encoding must outlive the surrogate.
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
  MaternKernel kernel_;
  size_t fitted_count_ = 0;
};

// Costs are smooth and nearly free of noise, so their models need fewer samples than a score's does.
inline constexpr Surrogate::Settings kCostSettings{112, 96, 1.25};

// A model of the logarithm of each limit's usage, by the limit's name.
using UsageSurrogates = std::map<std::string, Surrogate>;

// These add one observation to several models, and create those that do not exist yet.
void add_usages(UsageSurrogates& models, const Encoding& encoding, const Eigen::VectorXd& point,
                const Measures& usage);
void add_objectives(std::vector<Surrogate>& models, const Encoding& encoding, Surrogate::Settings settings,
                    const Eigen::VectorXd& point, const std::vector<double>& objectives);

}  // namespace motesmith
