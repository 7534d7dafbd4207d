#pragma once

#include <string>

#include "data/detect/load_plan.h"
#include "data/io/sources.h"

namespace motesmith {

// Finds a value for data.files that gives exactly the recordings, labels and test files of `found`, which
// were found without one. Returns an empty string if the labels do not come from the paths, or if no simple
// pattern fits.
std::string find_equivalent_pattern(const DataOptions& options, const LoadPlan& plan, const Sources& found);

}  // namespace motesmith
