#pragma once

#include "windowed/outcomes.h"
#include "tracking/track_scoring.h"

// What the final test keeps for the report, thinned so that a study stays small.
namespace motesmith {

// An even sample of the finite points, with the first and the last.
Trace trace_of(std::string name, std::vector<std::pair<double, double>> points);
// Without the measures that are undefined.
PartScore part_score(std::string name, size_t count, Measures measures);

// `labels` are as in Setup.
Findings findings_of(const Outcomes& outcomes, const Dataset& data, std::span<const Window> windows,
                     const std::vector<std::string>& labels);

void add_sequence(const Sequence& sequence, const Boxes& tracks, const TrackCounts& counts,
                  Findings& findings);

}  // namespace motesmith
