#pragma once

#include "data/dataset.h"

namespace motesmith {

// Whether examples that follow one another in a file are more alike than others of their label, as the rows
// of one log are. A table that is merely sorted by one of its columns does not count.
bool are_neighbours_alike(const Dataset& data);

// The mean of each channel and then, if the segment has several rows, the logarithm of its variance.
std::vector<double> summary_of(const Dataset& data, const Segment& segment);

}  // namespace motesmith
