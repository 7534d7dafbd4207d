#pragma once

#include "data/dataset.h"

namespace motesmith {

// Sets the inertia's deviations from the Allan variance of the longest still stretch of the training data, at
// up to a second, where white noise rules. With no such stretch, it takes the quietest one's at one sample.
void estimate_white_noise(Dataset& data);

}  // namespace motesmith
