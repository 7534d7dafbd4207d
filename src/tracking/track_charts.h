#pragma once

#include "data/tracking/tracking_data.h"
#include "tracking/track_scoring.h"

namespace motesmith {

// Adds a test sequence's scores and, for the first few, what its charts show.
void add_sequence(const Sequence& sequence, const Boxes& tracks, const TrackCounts& counts, TestResult& test);

std::string track_charts(const TestResult& test);

}  // namespace motesmith
