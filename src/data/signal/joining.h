#pragma once

#include <string>
#include <vector>

#include "data/signal/series.h"

namespace motesmith {

// Joins the sensors of one recording into one series. It goes row by row if their rows have the same times,
// and otherwise interpolates by their clocks. A row that is bad in one sensor is bad in the result.
Series join_sensors(std::vector<Series> sensors, const DataOptions& options);

// Puts the channels in the order of `channels`, and throws an InputError if the two sets differ. `owner` says
// in the message where `channels` came from.
void order_channels(Series& series, const std::vector<std::string>& channels, const std::string& owner);

}  // namespace motesmith
