#pragma once

#include "data/inspect.h"

namespace motesmith {

// Counts the fixes, and warns of positions that suggest a wrong unit, column or clock.
void check_journeys(const Dataset& data, Inspection& result);

}  // namespace motesmith
