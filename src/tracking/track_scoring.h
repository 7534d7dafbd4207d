#pragma once

#include <span>

#include "data/tracking/boxes.h"
#include "problem/intervals.h"

namespace motesmith {

// The counts behind CLEAR MOT (Bernardin and Stiefelhagen, 2008) and IDF1 (Ristani et al., 2016). Boxes match
// where their intersection is at least half of their union. Sequences are pooled by adding their counts.
struct TrackCounts {
  int64_t objects = 0, reports = 0, misses = 0, false_reports = 0, switches = 0;
  int64_t identified = 0;  // under the best lasting pairing of objects and tracks

  TrackCounts& operator+=(const TrackCounts& more);
  // mota, idf1, and their mean as mota_idf1.
  Measures measures() const;
};

// The figures of all these sequences together, with intervals.
std::map<std::string, Figure> track_figures(const std::vector<TrackCounts>& sequences);

using BoxSpan = std::span<const std::vector<Box>>;

// A report that matches one of the distractors among `unscored` is not counted.
TrackCounts count_tracks(BoxSpan truth, BoxSpan unscored, BoxSpan tracks);

}  // namespace motesmith
