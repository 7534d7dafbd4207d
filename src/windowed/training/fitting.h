#pragma once

#include "windowed/training/folds.h"

namespace motesmith {

// The part of a program that is learned: from features, through scaling and the model, to probabilities,
// values or an anomaly score.
struct FittedModel {
  Graph graph;
  std::optional<Graph> unquantized;  // the float model, if it differs from `graph` only by rounding
  Graph twin;                        // the float network that was quantised, up to its logits or its values
  std::map<std::string, std::vector<double>> violations;
  int epochs = 0;
  double passes = 0, training_s = 0, work = 0;
  std::optional<Checkpoint> checkpoint;
  bool is_given_up = false;  // pruned at a rung, so it has no graph
};

// The scaling, the weights and the int8 ranges all come from the fold's training rows. At each rung, the
// hooks get the float model.
FittedModel fit_model(const Candidate& candidate, const FeatureMatrix& matrix, const Fold& fold,
                      TrainingHooks hooks, Parent parent = {});

// The same steps with random constants. They cost on the device what trained ones do. Where training decides
// the size, they cost no more.
FittedModel untrained_model(const Candidate& candidate);

// The features, the model and any postprocessing as one program. It has a `push` entry if its front end
// streams.
Program whole_program(const Candidate& candidate, const FittedModel& fitted,
                      const Postprocessing* after = nullptr);

// Makes a stream of a graph from the device's window to the outputs. It adds the postprocessing's signals to
// a graph that lacks them.
Program streamed_program(const Candidate& candidate, Graph run, const Postprocessing* after);

}  // namespace motesmith
