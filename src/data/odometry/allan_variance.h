#pragma once

#include "data/dataset.h"

namespace motesmith {

// Sets the IMU's noise from the Allan variance of the longest still interval of the training data. It
// averages over at most a second, where white noise dominates. If nothing is still, it uses single samples of
// the quietest interval.
void estimate_white_noise(Dataset& data);

}  // namespace motesmith
