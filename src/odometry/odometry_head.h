#pragma once
#include <string>
#include <vector>

namespace motesmith {

// The outputs of odometry's `run`, which its filter reads.
const std::vector<std::string>& motion_names();

}  // namespace motesmith
