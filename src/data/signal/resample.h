#pragma once

#include <string>
#include <vector>

#include "data/signal/series.h"

namespace motesmith {

// Puts each unbroken run on an even grid at data.resample_hz, with a low-pass filter against aliasing. For a
// forecast it takes the last reading instead, since a filter would read ahead.
Series resampled(const Series& series, const DataOptions& options);

// Interpolates sensors that have their own clocks onto the rows of the fastest, over the time that all of
// them cover. If it `holds`, it takes their last readings instead.
void align_by_time(std::vector<Series>& sensors, bool holds);

// Explains why the rows are not evenly spaced, or returns an empty string if they are. Bursts and jitter do
// not count, since they show when rows arrived and not when they were sampled.
std::string unevenness(const Series& series);

}  // namespace motesmith
