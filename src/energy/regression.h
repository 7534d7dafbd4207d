#pragma once

#include "energy/energy_data.h"

// These linear models of energy are the baseline, and the network's starting point.
namespace motesmith {

using EnergyRows = std::vector<const EnergyRow*>;

struct MacRegression {
  double base_uj = 0, uj_per_mac = 0;

  // Fits by least squares. If `is_relative` is true, each error is divided by its row's energy.
  static MacRegression of(const EnergyRows& rows, bool is_relative);
  double predict(const ResourceGraph& graph) const {
    return base_uj + uj_per_mac * static_cast<double>(count_macs(graph));
  }
};

// Each row's energy is made of parts. This fits a positive factor for each part, so that the scaled parts add
// up to about the energy. A part that no row has gets the common factor of all the parts.
std::vector<double> fit_factors(std::vector<std::vector<double>> parts,
                                const std::vector<double>& microjoules);

}  // namespace motesmith
