#pragma once

#include "data/dataset.h"

namespace motesmith {

// Cuts the recordings of sound into clips, and replaces the data's streams, events and segments with ones
// that are mixed from those. No clip serves two sides of the split. Each new segment is one window, with the
// label 1 if it holds an event and 0 if not.
void mix_streams(Dataset& data, const DataOptions& options, int event_label, int window_rows);

}  // namespace motesmith
