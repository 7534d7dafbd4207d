#include "problem/intervals.h"

#include <algorithm>
#include <boost/math/distributions/beta.hpp>
#include <boost/math/distributions/gamma.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numeric>

namespace motesmith {
namespace {

constexpr double kTail = 0.025;
// More blocks than this are left out several at a time, which bounds the work.
constexpr size_t kMostJackknifeParts = 400;

// The jackknife of a measure: how it changes when each part of the data is left out in turn.
struct Jackknife {
  double parts = 0;
  double variance = NAN;    // unknown if the measure cannot do without some part
  double largest_rise = 0;  // the most that any one part raises it
};

Jackknife jackknife_of(double value, const std::vector<double>& without, size_t parts) {
  Jackknife found{static_cast<double>(parts)};
  if (parts < 2 || without.size() < parts) return found;
  const double mean = std::reduce(without.begin(), without.end()) / found.parts;
  found.variance = 0;
  for (const double other : without) {
    found.variance += (other - mean) * (other - mean) * (found.parts - 1) / found.parts;
    found.largest_rise = std::max(found.largest_rise, value - other);
  }
  return found;
}

struct Leverage {
  double most = 0;      // the most that one block can move a share
  double evenness = 1;  // a usual row's weight over the largest
};

Leverage leverage_of(const std::vector<Rows>& blocks, const std::vector<double>& weights, size_t rows) {
  Leverage found{1 / static_cast<double>(rows)};
  for (const Rows& block : blocks) {
    double sum = 0;
    for (const int row : block) sum += weights.empty() ? 1 / static_cast<double>(rows) : weights[row];
    found.most = std::max(found.most, sum);
  }
  if (const auto counted = std::ranges::count_if(weights, [](double weight) { return weight > 0; });
      counted > 0) {
    found.evenness = std::reduce(weights.begin(), weights.end()) / static_cast<double>(counted) /
                     std::ranges::max(weights);
  }
  return found;
}

// Gaffke's bound: the blocks get random weights, beside one more block that is wholly wrong. A beta
// distribution with that mixture's mean and variance gives the quantile. For blocks that are each right or
// wrong, this is Clopper and Pearson's bound.
double least_share(double value, const Jackknife& seen, const Leverage& leverage) {
  if (value <= 0) return 0;
  // All the rows of a rare label may be right by chance, so its bound must allow a larger fall.
  const double blocks = std::max(1.0, std::max({value, leverage.evenness, 0.5}) / leverage.most);
  const double all_or_nothing = value * (1 - value) / (blocks + 1);
  const double spread =
      std::isnan(seen.variance)
          ? all_or_nothing
          : std::min(seen.variance * (seen.parts - 1) / (seen.parts + 1), value * (1 - value));
  const double mean = value * blocks / (blocks + 1);
  const double variance = (value * value + spread) * blocks / (blocks + 2) - mean * mean;
  const double size = mean * (1 - mean) / variance - 1;
  return std::min(value, quantile(boost::math::beta_distribution(mean * size, (1 - mean) * size), kTail));
}

// Student's t on a logarithmic scale. A small sample tends to lack the largest errors, so the top allows for
// two more parts like the worst. A few parts may also agree by chance, so they are given a least spread.
Figure amount_figure(double value, const Jackknife& seen) {
  constexpr double kLeastSpread = 0.3, kWidestFactor = 100, kFactorOfOnePart = 10;
  if (value <= 0) return {value, value, value};
  // A single part says nothing about how parts differ.
  if (std::isnan(seen.variance)) return {value, value / kFactorOfOnePart, value * kFactorOfOnePart};
  const double t = quantile(boost::math::students_t(seen.parts - 1), 1 - kTail);
  const double error = std::hypot(std::sqrt(seen.variance) / value, kLeastSpread / std::sqrt(seen.parts));
  const double factor = std::min(std::exp(t * error), kWidestFactor);
  return {value, value / factor, (value + 2 * seen.largest_rise) * factor};
}

// Fay and Feuer's gamma interval, which is the exact Poisson one where the counts do not come in bursts.
Figure rate_figure(double value, const Jackknife& seen, double hours) {
  const double count = value * hours;
  const double variance = std::max(count, std::isnan(seen.variance) ? 0 : seen.variance * hours * hours);
  const double burst = std::max({1.0, count / seen.parts + seen.largest_rise * hours});
  const auto bound = [&](double mean, double spread, double level) {
    return quantile(boost::math::gamma_distribution(mean * mean / spread, spread / mean), level) / hours;
  };
  // With few parts the variance is itself uncertain, and with one it is unknown.
  const double doubted = variance + count * count / (seen.parts * seen.parts);
  return {value, count > 0 ? bound(count, doubted, kTail) : 0,
          bound(count + burst, variance + burst * burst, 1 - kTail)};
}

Figure figure_of(double value, std::vector<double> without, size_t parts, const Sampling& sampling,
                 const Leverage& leverage) {
  if (sampling.range == Range::below_one) {
    for (double& other : without) other = 1 - other;
    const Figure lack = amount_figure(1 - value, jackknife_of(1 - value, without, parts));
    return lack.low < lack.high ? Figure{value, 1 - lack.high, 1 - lack.low} : Figure{value, value, value};
  }
  const Jackknife seen = jackknife_of(value, without, parts);
  if (sampling.range == Range::amount) return amount_figure(value, seen);
  if (sampling.range == Range::rate && sampling.hours > 0) return rate_figure(value, seen, sampling.hours);
  if (sampling.range != Range::share) return {value, value, value};
  return {value, least_share(value, seen, leverage), 1 - least_share(1 - value, seen, leverage)};
}

}  // namespace

Measures over_all(const Measurer& measure, size_t rows) {
  Rows all(rows);
  std::iota(all.begin(), all.end(), 0);
  return measure(all);
}

Sampling share_by_cases(std::vector<double> cases) {
  const double all = std::reduce(cases.begin(), cases.end());
  for (double& weight : cases) weight = all > 0 ? weight / all : 0;
  return {.weights = std::move(cases)};
}

Sampling share_among(size_t rows, const std::function<bool(int)>& counts) {
  std::vector<double> cases(rows);
  for (int row = 0; row < std::ssize(cases); ++row) cases[row] = counts(row) ? 1 : 0;
  return share_by_cases(std::move(cases));
}

Sampling share_between(size_t rows, const std::function<bool(int)>& is_positive) {
  Sampling both = share_among(rows, is_positive);
  const Sampling negatives = share_among(rows, std::not_fn(is_positive));
  std::ranges::transform(both.weights, negatives.weights, both.weights.begin(), std::plus());
  return both;
}

std::map<std::string, Figure> figures_over(const std::vector<Rows>& blocks, const Measurer& measure,
                                           const Samplings& samplings) {
  const size_t parts = std::min(blocks.size(), kMostJackknifeParts);
  const auto rows_without = [&](size_t part) {
    Rows rows;
    for (size_t block = 0; block < blocks.size(); ++block) {
      if (block % parts != part) rows.insert(rows.end(), blocks[block].begin(), blocks[block].end());
    }
    return rows;
  };
  std::map<std::string, std::vector<double>> without;
  for (size_t part = 0; part < parts && parts > 1; ++part) {
    for (const auto& [name, value] : measure(rows_without(part))) {
      if (std::isfinite(value)) without[name].push_back(value);
    }
  }
  const Rows all = rows_without(parts);
  std::map<std::string, Figure> figures;
  for (const auto& [name, value] : measure(all)) {
    if (std::isnan(value)) continue;
    const Sampling& sampling = samplings.contains(name) ? samplings.at(name) : Sampling{};
    figures[name] = std::isinf(value) ? Figure{value, value, value}
                                      : figure_of(value, without[name], parts, sampling,
                                                  leverage_of(blocks, sampling.weights, all.size()));
  }
  return figures;
}

std::map<std::string, Figure> figures_over(size_t rows, const Measurer& measure, const Samplings& samplings) {
  std::vector<Rows> blocks(rows);
  for (int row = 0; row < std::ssize(blocks); ++row) blocks[row] = {row};
  return figures_over(blocks, measure, samplings);
}

}  // namespace motesmith
