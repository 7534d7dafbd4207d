#pragma once

#include <string>
#include <vector>

#include "data/signal/series.h"

namespace motesmith {

// The sensors of one recording, side by side: row for row if their rows are of the same moments, and
// otherwise by their clocks. A row that is bad in one is bad in all.
Series join_sensors(std::vector<Series> sensors);

// Puts the channels in the order of `channels`, and refuses any other set. `owner` is whose they are.
void order_channels(Series& series, const std::vector<std::string>& channels, const std::string& owner);

}  // namespace motesmith
