#pragma once

#include "train/learner.h"

namespace motesmith {

// Changes to a window's readings that raise a classifier's loss.
struct AttackOptions {
  std::vector<float> bounds;  // on each channel's change
  int steps = 0;              // of PGD, from a random start; 0 for FGSM
};

// From readings and a target to the gradient of the loss with respect to the readings. `classifier` gives
// logits.
Graph input_gradient_graph(const Graph& classifier);

// Moves each example's readings, which lie one after another. `gradients` is a plan of input_gradient_graph.
void attack(Plan& gradients, const AttackOptions& options, std::span<float> readings,
            std::span<const float> targets, size_t examples, Random& random);

}  // namespace motesmith
