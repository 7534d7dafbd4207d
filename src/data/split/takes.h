#pragma once

#include "data/dataset.h"

namespace motesmith {

// The reasons, other than a shared file, for which segments were joined into takes.
struct TakeLinks {
  bool shares_rows = false;     // Some rows occur twice.
  bool has_neighbours = false;  // The examples of a file follow one another in time.
};

// Gives each segment its take and its unit. A take is a recording or an example, together with all others
// that share rows with it. A unit is a take, or a group together with all the takes that overlap it.
// Overlapping segments are sorted into the order of the recording that they were cut from.
TakeLinks link_takes(Dataset& data, const SplitOptions& split, int cores);

// Removes from the training data, with a warning, any rows that the test data has too.
void remove_test_rows_from_training(Dataset& data, int window_rows, int cores);

}  // namespace motesmith
