#pragma once

#include "windowed/training/feature_matrix.h"

namespace motesmith {

// Rows of a feature matrix.
struct Fold {
  std::vector<int> training, held_out;
  std::vector<int> scored;  // those held out, and any anomalies, which nothing trains on
  std::vector<int> unlabelled, unlabelled_held_out;
};

// A fold that trains on these rows, and on the unlabelled windows of their groups or of no group.
Fold fold_of(const FeatureMatrix& matrix, std::vector<int> training);

// Small data gets five folds, and large data three. Expensive problems are cut into five, and run only as
// many as hold out enough windows. With events they run all five, since an event may lie in any. Mixed
// sound has one fold, since its sources were divided before they were mixed.
std::vector<Fold> validation_folds(const WindowProblem& problem, const FeatureMatrix& matrix);

}  // namespace motesmith
