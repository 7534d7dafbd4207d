#pragma once

#include "data/dataset.h"
#include "study/records.h"

namespace motesmith {

// For each channel, the readings that a program can be trusted with: those of the training data, less any
// outliers, and some headroom.
std::vector<InputRange> input_ranges_of(const Dataset& data);

// The channels that leave their range in these rows.
std::vector<int> channels_out_of_range(const std::vector<InputRange>& ranges, const Dataset& data,
                                       const Segment& segment, int offset, int rows);

}  // namespace motesmith
