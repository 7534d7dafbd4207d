#pragma once

#include <vector>

#include "data/io/sources.h"

namespace motesmith {

// The layout of UCI's Human Activity Recognition data: for each side, a folder with y_train.txt,
// subject_train.txt and "Inertial Signals/body_acc_x_train.txt", each with a window on every line.
// A source for each such folder among `files`.
std::vector<Source> find_har_folders(const fs::path& root, const std::vector<fs::path>& files);

}  // namespace motesmith
