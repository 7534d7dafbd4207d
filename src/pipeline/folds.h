#pragma once

#include "pipeline/material.h"

namespace motesmith {

// Numbers of the material's windows.
struct Fold {
  std::vector<int> training, held_out;
  std::vector<int> scored;  // those held out, and any anomalies, which nothing trains on
};

// Few windows get five folds, and many three. Sound and images are dear to train on, so of their five, only
// as many run as give enough held-out windows, unless there are events, which may lie in any.
std::vector<Fold> validation_folds(const WindowProblem& problem, const Material& material);

}  // namespace motesmith
