#pragma once

#include "ops/rules/logic.h"

namespace motesmith {

// The steps from a model's probabilities or score to a program's outputs. A head is a graph that ends in
// those.
struct Decision {
  // What a threshold, which is set on held-out windows, does.
  enum class Threshold {
    none,
    anomaly,  // the score is divided by it
    softmax,  // it is one more output, which is the largest where no class is as probable
    energy,   // one more output is the largest where the energy score is below it
    recall,   // a class is the answer where its logit passes every other by more than it
  };

  Threshold threshold = Threshold::none;
  double share = 0;                        // of the windows that may fall on the wrong side
  int label = 0;                           // whose recall it is
  std::shared_ptr<const Diagram> diagram;  // if set, the outputs are the most probable that it accepts

  // The head gets a second input, like `signals`, unless that is null.
  Graph decoded(Graph head, const Value& signals) const;
  Graph thresholded(Graph head, float level) const;
};

// With zeros after them, in place of any output "unknown".
Value padded_to(const Value& outputs, int count);

// From a classifier's head to its energy score: the logarithm of the sum of its logits' exponentials.
Graph energy_score(Graph head);

}  // namespace motesmith
