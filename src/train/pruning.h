#pragma once

#include "train/learner.h"

namespace motesmith {

// This says what training prunes from a network. Both shares rise to their values on a cubic ramp, as in
// µNAS.
struct Pruning {
  // Each of these matrices loses its smallest weights.
  std::vector<Value> sparse;
  float weight_share = 0;

  // For each layer, this lists the parameters whose last axis is its channel. The channels with the least
  // norm in the first of them become zero, by one threshold for all the layers, and the compiler then removes
  // them.
  std::vector<std::vector<Value>> layers;
  float channel_share = 0;
};

// Returns an empty projection if there is nothing to prune.
Projection projection_of(const Pruning& pruning);

// Returns the network with every layer as narrow as pruning may leave it, for a lower bound on its costs.
Graph pruned_to_minimum(const Graph& network, const Pruning& pruning);

}  // namespace motesmith
