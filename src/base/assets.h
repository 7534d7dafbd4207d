#pragma once

#include <map>
#include <string_view>

namespace motesmith {

// Returns the text files that are compiled into the program, by their paths in the source tree.
const std::map<std::string_view, std::string_view>& assets();

}  // namespace motesmith
