#pragma once

#include "data/dataset.h"

namespace motesmith {

// Once the data is split: cuts each stream where its segments change unit or side, and gives the parts
// theirs. A stream with no segment takes those of its recording's first, or is dropped.
void divide_streams(Dataset& data);

// Reads the task's table of events, if it has one, and finds each one's stream.
void read_events(Dataset& data, const DataOptions& options);

}  // namespace motesmith
