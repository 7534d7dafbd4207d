#pragma once

#include "data/dataset.h"
#include "rules/script.h"

namespace motesmith {

// Adds a detector's decision to the task's rules, unless those already have an output of its name.
rules::Script with_detector_rule(const rules::Script& script, const Dataset& data);

}  // namespace motesmith
