#pragma once

#include "energy/node_features.h"
#include "train/weight_store.h"

namespace motesmith {

// A resource graph in numbers.
struct EncodedGraph {
  EncodedGraph(const ResourceGraph& graph, const std::vector<std::string>& kinds);

  struct Step {
    std::vector<float> features;
    Counts counts;
    std::vector<int> from;
    size_t kind;    // its place among the kinds, or their count if it is none of them
    int depth = 0;  // more than that of any node that it reads
  };
  std::vector<Step> nodes;
};

struct DagWeights {
  std::vector<Tensor> tensors;
  // In microjoules, which the network's outputs multiply. For each kind of node, and then for any other.
  std::vector<Counts> prices;

  // Of a network whose outputs are all 1.
  static DagWeights drawn(size_t kinds, const Counts& prices, uint64_t seed);
  static std::vector<Shape> shapes(size_t kinds);
  // To this many kinds. The new ones are as yet like any other.
  void widen(size_t kinds);
};

struct DagTraining {
  int epochs;
  float learning_rate, weight_decay;
  uint64_t seed;
};

// Two layers of 128 visit the nodes in topological order, each node reading the mean of its predecessors'
// states. From both layers' states a dense head gives a factor on the price of each of the node's counts, and
// the nodes are pooled by their sum, because that is how energy behaves.
//
// Graphs differ in shape, so the trainer's plan is of one visit, and a batch is all the nodes at one depth.
class DagNetwork {
 public:
  explicit DagNetwork(const DagWeights& weights);

  // Each node's microjoules.
  std::vector<double> run(const EncodedGraph& graph);
  // Lessens the mean relative error.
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
