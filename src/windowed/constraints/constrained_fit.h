#pragma once

#include "windowed/training/folds.h"

namespace motesmith {

// The constraints that a candidate trains for on a fold, beside its loss. `finish` turns the network's
// outputs into those that the rules refer to, and `unit` is their usual size.
std::shared_ptr<Constraints> constraints_for(const Candidate& candidate, const FeatureMatrix& matrix,
                                             const LabelledRows& data, const Fold& fold, const Graph& finish,
                                             double unit);

}  // namespace motesmith
