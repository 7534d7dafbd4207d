#pragma once

#include "windowed/training/folds.h"

namespace motesmith {

// The part of a program that is learned: from features, through scaling and the model, to probabilities,
// values or an anomaly score.
struct FittedModel {
  Graph graph;
  std::optional<Graph> unquantized;  // if it differs by rounding alone
  Graph twin;                        // the float network that was rounded, up to its logits or its values
  std::map<std::string, std::vector<double>> violations;
  int epochs = 0;
  double work = 0;
  bool is_given_up = false;  // at a rung; it then has no graph
};

// Scaling, weights and int8 ranges all come from the fold's training rows. The rungs get float heads.
FittedModel fit_model(const Candidate& candidate, const FeatureMatrix& matrix, const Fold& fold,
                      TrainingHooks hooks);

// The same steps with random constants. They cost on the device what trained ones do or, where training
// decides the size, no more.
FittedModel untrained_model(const Candidate& candidate);

// With a stream, unless it reads images, and in that any reasoning.
Program whole_program(const Candidate& candidate, const FittedModel& fitted,
                      const Postprocessing* after = nullptr);

}  // namespace motesmith
