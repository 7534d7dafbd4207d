#pragma once

#include "data/signal/series.h"

namespace motesmith {

// Readers leave a NaN for each missing value that the task allows. This interpolates the short gaps, if the
// task asks for that. The remaining rows are marked bad and zeroed, and lie in no window.
void fill_missing_values(Series& series, const DataOptions& options);

}  // namespace motesmith
