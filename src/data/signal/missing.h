#pragma once

#include "data/signal/series.h"

namespace motesmith {

// Readers leave a NaN for each value that the task allows to be missing. This interpolates the short holes,
// if the task asks for that. The rest make bad rows, which are zeroed and lie in no window.
void fill_missing_values(Series& series, const DataOptions& options);

}  // namespace motesmith
