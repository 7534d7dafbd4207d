#pragma once

#include "energy/node_features.h"
#include "train/weight_store.h"

namespace motesmith {

// A resource graph, encoded as the network's input.
struct EncodedGraph {
  EncodedGraph(const ResourceGraph& graph, const std::vector<std::string>& kinds);

  struct Step {
    std::vector<float> features;
    Counts counts;
    std::vector<int> from;
    size_t kind;    // This is an index into the known kinds, or their count for an unknown kind.
    int depth = 0;  // It is greater than the depth of any node that this one reads.
  };
  std::vector<Step> nodes;
};

struct DagWeights {
  std::vector<Tensor> tensors;
  // The price in microjoules of each count, which the network's outputs multiply. There is a row for each
  // kind of node, and a last row for unknown kinds.
  std::vector<Counts> prices;

  // Returns random weights for a network whose outputs all start at 1.
  static DagWeights drawn(size_t kinds, const Counts& prices, uint64_t seed);
  static std::vector<Shape> shapes(size_t kinds);
  // Extends the weights to this many kinds. The new kinds start out like unknown ones.
  void widen(size_t kinds);
};

struct DagTraining {
  int epochs;
  float learning_rate, weight_decay;
  uint64_t seed;
};

// A graph neural network that predicts energy. Two layers of 128 units visit the nodes in topological order,
// and each node reads the mean of its predecessors' states. A dense head turns both layers' states into a
// factor on the price of each of the node's counts. The nodes are pooled by summing, because energy is
// additive.
//
// Graphs differ in shape, so the trainer's plan covers one node's visit, and a batch is all the nodes at one
// depth.
class DagNetwork {
 public:
  explicit DagNetwork(const DagWeights& weights);

  // Returns the energy of each node in microjoules.
  std::vector<double> run(const EncodedGraph& graph);
  // Minimises the mean relative error.
  void fit(const std::vector<const EncodedGraph*>& graphs, const std::vector<double>& microjoules,
           const DagTraining& training);
  DagWeights weights() const;

 private:
  struct Visit;
  struct Sweep;

  void forward(Sweep& sweep);
  void backward(Sweep& sweep, Plan& plan) const;

  std::vector<Counts> prices_;
  std::vector<Value> parameters_;
  WeightStore store_;
  Graph visit_;
  Plan plan_;
};

}  // namespace motesmith
