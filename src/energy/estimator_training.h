#pragma once

#include "energy/estimator.h"

namespace motesmith {

inline constexpr int kEnergyFolds = 5, kFewestEnergyGraphs = 10;

struct EstimatorOptions {
  const Estimator* base = nullptr;  // If it is set, this estimator for another board is fine-tuned.
  std::optional<int> epochs;  // The default gives about the same number of steps for any number of rows.
  uint64_t seed = 0;
  int jobs = 1;
};

// A summary of relative errors.
struct ErrorSummary {
  double mean = 0, p95 = 0;
};
ErrorSummary summarise_errors(const std::vector<double>& predicted, const std::vector<EnergyRow>& rows);

struct TrainedEstimator {
  Estimator estimator;
  // These are cross-validated, so each row is predicted by models that never saw its graph.
  ErrorSummary network, ordinary, weighted;
  int epochs = 0;
};

int count_distinct_graphs(const std::vector<EnergyRow>& rows);

// The data must have at least kFewestEnergyGraphs distinct graphs.
TrainedEstimator train_estimator(const EnergyData& data, const EstimatorOptions& options);

}  // namespace motesmith
