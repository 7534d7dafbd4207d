#pragma once

#include "data/dataset.h"

namespace motesmith {

// What joined segments into takes, beyond their files.
struct TakeLinks {
  bool shares_rows = false;     // some rows occur twice
  bool has_neighbours = false;  // the examples of one file follow one another in time
};

// Gives each segment its take and its unit. A take is a recording or an example, with all that shares rows
// with it. A unit is a take, or a group with all the takes that reach into it. Segments that overlap are put
// in the order of the recording that they were cut from.
TakeLinks link_takes(Dataset& data, const SplitOptions& split);

// Removes from the training data the rows that the test data has too, and says so in a warning.
void remove_test_rows_from_training(Dataset& data, int window_rows);

}  // namespace motesmith
