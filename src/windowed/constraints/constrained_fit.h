#pragma once

#include "windowed/training/folds.h"

namespace motesmith {

// What a candidate trains for on a fold, beside its loss. `finish` leads from the network's
// outputs to those that rules speak of, and `unit` is the size of those.
std::shared_ptr<Constraints> constraints_for(const Candidate& candidate, const FeatureMatrix& matrix,
                                             const LabelledRows& data, const Fold& fold, const Graph& finish,
                                             double unit);

}  // namespace motesmith
