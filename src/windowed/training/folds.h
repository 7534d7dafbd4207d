#pragma once

#include "windowed/training/feature_matrix.h"

namespace motesmith {

// Numbers of the material's windows.
struct Fold {
  std::vector<int> training, held_out;
  std::vector<int> scored;  // those held out, and any anomalies, which nothing trains on
  std::vector<int> unlabelled, unlabelled_held_out;
};

// One that trains on these rows, and on the unlabelled ones but for those of the groups that it leaves out.
Fold fold_of(const FeatureMatrix& matrix, std::vector<int> training);

// Few windows get five folds, and many three. Sound and images are dear to train on, so of their five, only
// as many run as give enough held-out windows, unless there are events, which may lie in any.
std::vector<Fold> validation_folds(const WindowProblem& problem, const FeatureMatrix& matrix);

}  // namespace motesmith
