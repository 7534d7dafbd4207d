#pragma once

#include "ops/rules/logic.h"
#include "train/learner.h"

// These functions measure how far a network's outputs violate each kind of constraint.
namespace motesmith {

struct ExampleOutput {
  const Example& example;
  std::span<const float> outputs;
  std::span<float> gradients;
};

using ViolationWeight = std::function<float(const Example& example, double amount)>;
// For each example that the constraint applies to, this adds the violation's gradient, times what `weigh`
// returns, to the example's gradients.
using ViolationFunction =
    std::function<void(std::span<const ExampleOutput> batch, const ViolationWeight& weigh)>;

// This is the semantic loss of Xu and others (2018): the negative log-probability that outputs sampled from
// these logits satisfy the diagram. An example is skipped if its given Booleans leave no way to satisfy it.
ViolationFunction semantic_loss(std::shared_ptr<const Diagram> diagram);

// Measures how far a margin is below 0, unless that is `ignored_from` or more. `margin` is a graph of the
// outputs and of any context.
ViolationFunction margin_violation(const Graph& margin, float ignored_from);

// This is the ranking constraint of Sangalli and others (2021). For an example of one of the classes, it is
// the mean amount by which its log-odds fail to exceed those of the batch's other examples by `margin`.
ViolationFunction ranking_violation(std::vector<int> labels, double margin);

// This is the out-of-distribution constraint of Katz-Samuels and others (2022). For an unlabelled example it
// is the logistic of the energy score, which says how far the example is taken as in distribution. For a
// labelled one it is the opposite. The gradient has a floor for an unlabelled example that is taken as in
// distribution.
ViolationFunction energy_score_violation(Origin origin);

// The violation is the example's cross-entropy.
ViolationFunction cross_entropy_violation(Origin origin);

}  // namespace motesmith
