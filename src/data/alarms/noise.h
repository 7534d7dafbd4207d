#pragma once

#include "data/dataset.h"

namespace motesmith {

// Reads the recordings of data.noise into Dataset::noise, at the data's rate, and holds a share of them out
// for the test.
void add_noise_recordings(Dataset& data, const DataOptions& options);

}  // namespace motesmith
