#pragma once

#include "energy/estimator.h"

namespace motesmith {

inline constexpr int kEnergyFolds = 5, kFewestEnergyGraphs = 10;

struct EstimatorOptions {
  const Estimator* base = nullptr;  // of another board, to be fine-tuned
  std::optional<int> epochs;        // by default, about as many steps whatever the rows
  uint64_t seed = 0;
  int jobs = 1;
};

// Relative ones.
struct ErrorSummary {
  double mean = 0, p95 = 0;
};
ErrorSummary summarise_errors(const std::vector<double>& predicted, const std::vector<EnergyRow>& rows);

struct TrainedEstimator {
  Estimator estimator;
  // With each row predicted by models that never saw its graph.
  ErrorSummary network, ordinary, weighted;
  int epochs = 0;
};

int count_distinct_graphs(const std::vector<EnergyRow>& rows);

// The data has at least kFewestEnergyGraphs distinct graphs.
TrainedEstimator train_estimator(const EnergyData& data, const EstimatorOptions& options);

}  // namespace motesmith
