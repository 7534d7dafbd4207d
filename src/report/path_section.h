#pragma once

#include "pipeline/ranking.h"

namespace motesmith {

// Odometry's test journeys, drawn over their truth. Empty for other kinds.
std::string path_section(const Results& results);

}  // namespace motesmith
