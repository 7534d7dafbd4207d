#pragma once

#include "energy/energy_data.h"

// Linear models of energy: the baseline, and the network's starting point.
namespace motesmith {

using EnergyRows = std::vector<const EnergyRow*>;

struct MacRegression {
  double base_uj = 0, uj_per_mac = 0;

  // Least squares of the error or, if `is_relative`, of the error over the energy.
  static MacRegression of(const EnergyRows& rows, bool is_relative);
  double predict(const ResourceGraph& graph) const {
    return base_uj + uj_per_mac * static_cast<double>(count_macs(graph));
  }
};

// Each row has some parts of its energy. This gives a positive factor for each part, by which they add up to
// about the whole. A part that no row has gets the factor of all the parts together.
std::vector<double> fit_factors(std::vector<std::vector<double>> parts,
                                const std::vector<double>& microjoules);

}  // namespace motesmith
