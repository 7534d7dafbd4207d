#pragma once

#include "data/dataset.h"

namespace motesmith {

// Cuts each stream where its segments change unit or split, and gives each part that unit and split. A stream
// without a segment follows its recording's first segment, or else is dropped. The data must already be
// split.
void divide_streams(Dataset& data);

// Reads the task's table of events, if it has one, and finds the stream of each event.
void read_events(Dataset& data, const DataOptions& options);

}  // namespace motesmith
