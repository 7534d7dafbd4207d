#pragma once

#include "data/dataset.h"

namespace motesmith {

// Returns true if consecutive examples in a file are more alike than others of their label, as the rows of
// one log are. A table that is merely sorted by one of its columns does not count.
bool are_neighbours_alike(const Dataset& data);

// Returns the mean of each channel, followed by the logarithms of the variances if the segment has several
// rows.
std::vector<double> summary_of(const Dataset& data, const Segment& segment);

}  // namespace motesmith
