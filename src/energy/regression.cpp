#include "energy/regression.h"

#include <numeric>

namespace motesmith {
namespace {

// There are few rounds, so that no factor reaches zero, from which training could not recover.
constexpr int kFactorRounds = 30;

}  // namespace

MacRegression MacRegression::of(const EnergyRows& rows, bool is_relative) {
  const auto mean_of = [&](const auto& term) {
    double total = 0, weights = 0;
    for (const EnergyRow* row : rows) {
      const double weight = is_relative ? 1 / (row->energy_uj * row->energy_uj) : 1;
      total += weight * term(static_cast<double>(count_macs(row->graph)), row->energy_uj);
      weights += weight;
    }
    return total / weights;
  };
  const double macs = mean_of([](double x, double /*y*/) { return x; });
  const double energy = mean_of([](double /*x*/, double y) { return y; });
  const double variance = mean_of([&](double x, double /*y*/) { return (x - macs) * (x - macs); });
  const double covariance = mean_of([&](double x, double y) { return (x - macs) * (y - energy); });
  const double slope = variance > 1e-6 ? covariance / variance : 0;
  return {energy - slope * macs, slope};
}

// This uses Richardson-Lucy multiplicative updates. Each part is divided by its row's energy, so every row
// should sum to 1.
std::vector<double> fit_factors(std::vector<std::vector<double>> parts,
                                const std::vector<double>& microjoules) {
  std::vector<double> totals(parts[0].size());
  for (size_t row = 0; row < parts.size(); ++row) {
    for (size_t part = 0; part < totals.size(); ++part) totals[part] += parts[row][part] /= microjoules[row];
  }
  std::vector<double> factors(totals.size(),
                              static_cast<double>(parts.size()) / std::reduce(totals.begin(), totals.end()));
  for (int round = 0; round < kFactorRounds; ++round) {
    std::vector<double> gains(totals.size());
    for (const std::vector<double>& row : parts) {
      const double sum = std::inner_product(row.begin(), row.end(), factors.begin(), 0.0);
      for (size_t part = 0; part < totals.size(); ++part) gains[part] += row[part] / sum;
    }
    for (size_t part = 0; part < totals.size(); ++part)
      factors[part] *= totals[part] > 0 ? gains[part] / totals[part] : 1;
  }
  return factors;
}

}  // namespace motesmith
