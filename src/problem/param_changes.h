#pragma once

#include "graph/graph.h"

namespace motesmith {

// Applies the values of --set, each of which is NAME=VALUE, to a stored program. `rules` is its trial's text,
// which explains why a name cannot be set. Throws an InputError for a bad name or value.
Program with_param_changes(Program program, const std::vector<std::string>& changes,
                           const std::string& rules);

}  // namespace motesmith
