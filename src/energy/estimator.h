#pragma once

#include <mutex>

#include "energy/dag_network.h"
#include "energy/regression.h"

namespace motesmith {

// A change to the file, to node_features.h or to the network raises it, and must keep reading the old.
inline constexpr int kEstimatorVersion = 1;

// The smallest and the largest that training saw of one kind of node.
struct SizeRange {
  NodeSizes least, most;
};

// All that an estimator's file holds.
struct Estimator {
  Testbed testbed;
  int measured_rows = 0, emulated_rows = 0;
  double idle_mw = 0;              // that its rows had subtracted
  std::vector<std::string> kinds;  // of node, in the order of their features
  std::map<std::string, SizeRange> seen;
  std::vector<DagWeights> members;  // one from each fold
  double log_margin = 0;            // that held 95% of the rows, each predicted without its fold
  MacRegression ordinary, weighted;
};

// Throws an InputError if there is a file here, and it is no estimator.
void check_replaceable(const fs::path& file);
void save_estimator(const Estimator& estimator, const fs::path& file);
Estimator load_estimator(const fs::path& file);

struct EnergyPrediction {
  double microjoules = 0, low_uj = 0, high_uj = 0;  // with its 95% interval
  double disagreement = 0;                          // the members' deviation, as a share
  std::string strangeness;                          // how the graph is unlike the training set, if it is
};

// Thread-safe.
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
