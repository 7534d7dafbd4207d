#pragma once
#include <string>
#include <vector>

namespace motesmith {

// The outputs of odometry's `run`, which its filter reads.
std::vector<std::string> motion_names(bool has_compass);

}  // namespace motesmith
