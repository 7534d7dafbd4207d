#pragma once

#include <mutex>

#include "energy/dag_network.h"
#include "energy/regression.h"

namespace motesmith {

// Raise this for any change to the file, to node_features.h or to the network, and keep reading the earlier
// versions.
inline constexpr int kEstimatorVersion = 1;

// The smallest and the largest sizes of one kind of node in the training data.
struct SizeRange {
  NodeSizes least, most;
};

// The contents of an estimator's file.
struct Estimator {
  Testbed testbed;
  int measured_rows = 0, emulated_rows = 0;
  double idle_mw = 0;              // This idle power was subtracted from the training rows.
  std::vector<std::string> kinds;  // These are the kinds of node, in the order of their features.
  std::map<std::string, SizeRange> seen;
  std::vector<DagWeights> members;  // The ensemble has one member from each fold.
  double log_margin = 0;            // In cross-validation, 95% of the rows had a log error within this.
  MacRegression ordinary, weighted;
};

// Throws an InputError if the file exists and is not an estimator.
void check_replaceable(const fs::path& file);
void save_estimator(const Estimator& estimator, const fs::path& file);
Estimator load_estimator(const fs::path& file);

struct EnergyPrediction {
  double microjoules = 0, low_uj = 0, high_uj = 0;  // The last two bound the 95% interval.
  double disagreement = 0;  // This is the ensemble's standard deviation, as a share of its mean.
  std::string strangeness;  // If the graph is unlike the training set, this says how.
};

// Predicts energy from an estimator. It is thread-safe.
class EnergyPredictor {
 public:
  explicit EnergyPredictor(Estimator estimator);

  const Estimator& estimator() const { return estimator_; }
  EnergyPrediction predict(const ResourceGraph& graph) const;

 private:
  Estimator estimator_;
  mutable std::mutex mutex_;
  mutable std::deque<DagNetwork> networks_;
};

}  // namespace motesmith
