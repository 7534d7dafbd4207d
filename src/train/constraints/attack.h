#pragma once

#include "train/learner.h"

namespace motesmith {

// An adversarial attack changes a window's readings so as to raise a classifier's loss.
struct AttackOptions {
  std::vector<float> bounds;  // Each channel may change by at most this much.
  int steps = 0;              // PGD takes this many steps from a random start. 0 means FGSM.
};

// Builds a graph from readings and a target to the gradient of the loss with respect to the readings.
// `classifier` gives logits.
Graph input_gradient_graph(const Graph& classifier);

// Perturbs the readings of consecutive examples in place. `gradients` is a plan of input_gradient_graph.
void attack(Plan& gradients, const AttackOptions& options, std::span<float> readings,
            std::span<const float> targets, size_t examples, Random& random);

}  // namespace motesmith
