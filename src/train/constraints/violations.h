#pragma once

#include "ops/rules/logic.h"
#include "train/learner.h"

// The amounts by which a network's outputs break each kind of constraint.
namespace motesmith {

struct ExampleOutput {
  const Example& example;
  std::span<const float> outputs;
  std::span<float> gradients;
};

using ViolationWeight = std::function<float(const Example& example, double amount)>;
// For each example that it speaks of, it adds the amount's gradient to the slopes, times what `weigh` gives.
using ViolationFunction =
    std::function<void(std::span<const ExampleOutput> batch, const ViolationWeight& weigh)>;

// Xu and others (2018): minus the logarithm of the chance that outputs drawn by these logits satisfy the
// diagram. An example whose givens leave no way to satisfy it is passed over.
ViolationFunction semantic_loss(std::shared_ptr<const Diagram> diagram);

// How far a margin is below 0, unless that is `ignored_from` or more. `margin` is a graph of the outputs and
// of any context.
ViolationFunction margin_violation(const Graph& margin, float ignored_from);

// Sangalli and others (2021): for an example of one of the classes, the mean amount by which its log-odds
// fail to pass those of the batch's other examples by `margin`.
ViolationFunction ranking_violation(std::vector<int> labels, double margin);

// Katz-Samuels and others (2022): the logistic of the energy score, as how far an unlabelled example is taken
// as known, or of its opposite, as how far a labelled one is taken as unknown. The slope
// has a floor for an unlabelled example that is taken as known.
ViolationFunction energy_score_violation(Origin origin);

// The cross-entropy.
ViolationFunction cross_entropy_violation(Origin origin);

}  // namespace motesmith
