#include "search/surrogates/surrogate.h"

#include <algorithm>
#include <numeric>

#include "base/statistics.h"
#include "search/surrogates/kernel_fit.h"
#include "search/surrogates/normal.h"

namespace motesmith {
namespace {

// The warp is linear near the best value and logarithmic far below it, so that a model that failed to learn
// does not drown the differences between good ones.
void warp(Eigen::VectorXd& values) {
  const double best = values.maxCoeff();
  std::vector<double> gaps;
  for (const double value : values) {
    if (value < best) gaps.push_back(best - value);
  }
  if (gaps.empty()) return;
  const double knee = 2 * median(gaps, Middle::upper);
  for (double& value : values) value = std::log(knee) - std::log(knee + (best - value));
}

// Returns the mean and the standard deviation that the values had.
std::pair<double, double> standardise(Eigen::VectorXd& values) {
  const bool constant = values.minCoeff() == values.maxCoeff();
  const double centre = constant ? values[0] : values.mean();
  values.array() -= centre;
  const double std_dev = std::sqrt(values.array().square().mean());
  const double scale = std_dev > 0 ? std_dev : 1;
  values /= scale;
  return {centre, scale};
}

size_t last_refit(size_t count, double growth) {
  size_t refit = 1;
  for (size_t next = 2; next <= count; next = std::max(next + 1, static_cast<size_t>(growth * next))) {
    refit = next;
  }
  return refit;
}

}  // namespace

Eigen::ArrayXd Posterior::log_chance_below(const Eigen::MatrixXd& points, double limit) const {
  const auto [mean, std_dev] = process.predict(points);
  const Eigen::ArrayXd spread = (std_dev.square() + process.kernel().noise_variance).sqrt();
  return (((limit - centre) / scale - mean) / spread).unaryExpr(&log_normal_cdf);
}

void Surrogate::add(const Eigen::VectorXd& point, double value) {
  points_.push_back(point);
  values_.push_back(value);
}

double Surrogate::highest() const { return std::ranges::max(values_); }

Posterior Surrogate::posterior() {
  if (const size_t count = last_refit(values_.size(), settings_.refit_growth); count != fitted_count_) {
    Samples samples = select(count, settings_.most_fitted);
    standardise(samples.values);
    kernel_ = fit_kernel(*encoding_, samples);
    fitted_count_ = count;
  }
  Samples samples = select(values_.size(), settings_.most_samples);
  const auto [centre, scale] = standardise(samples.values);
  return {{kernel_, samples}, centre, scale};
}

// If there are too many samples, it takes a quarter from the latest, a quarter from the highest, and the rest
// evenly from all.
Samples Surrogate::select(size_t among_first, size_t count) const {
  std::vector<size_t> chosen(among_first);
  std::iota(chosen.rbegin(), chosen.rend(), 0);
  if (among_first > count) {
    const auto latest = static_cast<ptrdiff_t>(count / 4), kept = 2 * latest;
    std::stable_sort(chosen.begin() + latest, chosen.end(),
                     [&](size_t a, size_t b) { return values_[a] > values_[b]; });
    std::sort(chosen.begin() + kept, chosen.end());
    for (size_t i = kept; i < count; ++i) {
      chosen[i] = chosen[kept + (i - kept) * (among_first - kept) / (count - kept)];
    }
    chosen.resize(count);
  }
  Samples samples{Eigen::MatrixXd(points_[0].size(), chosen.size()), Eigen::VectorXd(chosen.size())};
  for (int i = 0; i < std::ssize(chosen); ++i) {
    samples.points.col(i) = points_[chosen[i]];
    samples.values[i] = values_[chosen[i]];
  }
  if (settings_.warp) warp(samples.values);
  return samples;
}

void add_usages(UsageSurrogates& models, const Encoding& encoding, const Eigen::VectorXd& point,
                const Measures& usage) {
  // A usage beyond these bounds says nothing more about where its limit lies.
  constexpr double kLeastUsage = 1e-6, kMostUsage = 1e6;
  for (const auto& [limit, share] : usage) {
    Surrogate& model = models.try_emplace(limit, encoding, kCostSettings).first->second;
    model.add(point, std::log(std::clamp(share, kLeastUsage, kMostUsage)));
  }
}

void add_objectives(std::vector<Surrogate>& models, const Encoding& encoding, Surrogate::Settings settings,
                    const Eigen::VectorXd& point, const std::vector<double>& objectives) {
  for (size_t k = 0; k < objectives.size(); ++k) {
    if (k == models.size()) models.emplace_back(encoding, settings);
    models[k].add(point, objectives[k]);
  }
}

}  // namespace motesmith
