#pragma once

#include "tracking/clips.h"

namespace motesmith {

// Adds a test sequence's scores and, for the first few, what its charts show.
// `shape` is that of its frames, if it has any.
void add_sequence(const Clip& clip, const std::vector<int>& shape, const Boxes& tracks,
                  const TrackCounts& counts, TestResult& test);

std::string track_charts(const TestResult& test);

}  // namespace motesmith
