#pragma once

#include "data/dataset.h"
#include "data/options.h"

namespace motesmith {

// These mark the test data that the task names, in place of any that folders gave. The files come first.
void hold_out_named_files(Dataset& data, const DataOptions& options);
void hold_out_named_groups(Dataset& data, const DataOptions& options);

// Decides each segment's take, unit and side. On entry, `test` is true for any test data that has a name. A
// label with too few units to test and validate on gets smaller ones, which still hold a window of
// `window_rows`.
void split_dataset(Dataset& data, const DataOptions& options, int window_rows);

}  // namespace motesmith
