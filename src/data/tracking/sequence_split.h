#pragma once

#include "data/tracking/tracking_data.h"

namespace motesmith {

// Chooses the test frames: whole sequences, or the end of the only video.
void split_sequences(TrackingData& tracking, const DataOptions& options);

}  // namespace motesmith
