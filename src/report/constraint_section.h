#pragma once

#include "pipeline/ranking.h"

namespace motesmith {

// Each constraint with the best trial's figures for it, and plots of its training. Empty if there are none.
std::string constraint_section(const Results& results);

}  // namespace motesmith
