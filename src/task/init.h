#pragma once

#include <string>

#include "base/files.h"

namespace motesmith {

// Returns the text of a commented task file for `data`, to be saved as `task_file`. It states the plan that
// was detected, and so loads the same data set as `data` alone. It is an anomaly task if only that can be
// trained on. `board` is a name, the path of a board file, or empty.
std::string draft_task(const fs::path& data, const fs::path& task_file, const std::string& board);

}  // namespace motesmith
