#pragma once

#include "data/inspect.h"

namespace motesmith {

// Counts the fixes, and warns of positions that a wrong unit, column or clock would explain.
void check_journeys(const Dataset& data, Inspection& result);

}  // namespace motesmith
