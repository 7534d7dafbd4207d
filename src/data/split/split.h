#pragma once

#include "data/dataset.h"
#include "data/options.h"

namespace motesmith {

// These mark the test data that the task names, which replaces any that the folders gave. Call them in this
// order.
void hold_out_named_files(Dataset& data, const DataOptions& options);
void hold_out_named_groups(Dataset& data, const DataOptions& options);

// Decides each segment's take, unit and split. On entry, `test` is true for the test data that the task or
// the paths name. A label with too few units for testing and validation is divided into smaller ones, each of
// which still holds a window of `window_rows`.
void split_dataset(Dataset& data, const DataOptions& options, int window_rows);

}  // namespace motesmith
