#pragma once

#include "problem/overrides.h"

namespace motesmith {

// Narrows the settings, as keep_only does, to the programs that have a gradient with respect to their
// readings.
void keep_differentiable(std::vector<Setting>& settings, const std::map<std::string, Override>& overrides,
                         const std::string& cause, const std::string& remedy);

}  // namespace motesmith
