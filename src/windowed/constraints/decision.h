#pragma once

#include "ops/rules/logic.h"

namespace motesmith {

// The steps from a model's probabilities or score to a program's outputs.
struct Decision {
  // What a threshold, which is set on held-out windows, does.
  enum class Threshold {
    none,
    anomaly,  // the score is divided by it
    softmax,  // the threshold is one more output, which is the largest if no class is as probable
    energy,   // one more output is the largest where the energy score is below it
    recall,   // one class is the answer if its logit exceeds every other by more than the threshold
  };

  Threshold threshold = Threshold::none;
  double share = 0;  // of the windows that may fall on the wrong side
  int label = 0;     // whose recall it is
  std::shared_ptr<const Diagram>
      diagram;  // if set, the outputs are the most probable labels that this diagram accepts

  // The threshold is a param of this name.
  std::string param = "threshold";

  // The model gets a second input like `signals`, unless that is null.
  Graph decoded(Graph model, const Value& signals) const;
  Graph thresholded(Graph model, float level) const;
};

// Appends zeros up to `count`, in place of the output "unknown".
Value padded_to(const Value& outputs, int count);

// Makes a classifier give its energy score: the logarithm of the sum of its logits' exponentials.
Graph energy_score(Graph model);

}  // namespace motesmith
