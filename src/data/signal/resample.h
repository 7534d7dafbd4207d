#pragma once

#include <string>
#include <vector>

#include "data/signal/series.h"

namespace motesmith {

// Puts each unbroken run on an even grid at data.resample_hz. What that rate cannot hold is filtered out.
Series resampled(const Series& series, const DataOptions& options);

// Brings sensors that have clocks of their own onto the rows of the fastest, where all of them have data.
void align_by_time(std::vector<Series>& sensors);

// Why it would be wrong to take the rows as evenly spaced; empty if it would not. Bursts and jitter say
// when rows arrived, and not when they were sampled, so they do not count.
std::string unevenness(const Series& series);

}  // namespace motesmith
