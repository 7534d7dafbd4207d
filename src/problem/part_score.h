#pragma once

#include "study/records.h"

namespace motesmith {

// Without the measures that are undefined.
PartScore part_score(std::string name, size_t count, Measures measures);

}  // namespace motesmith
