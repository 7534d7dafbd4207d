#pragma once

#include <vector>

#include "data/io/sources.h"

namespace motesmith {

// Finds folders in the layout of UCI's Human Activity Recognition data, and returns a source for each. Such a
// folder holds y_train.txt, subject_train.txt and files like "Inertial Signals/body_acc_x_train.txt", each
// with one window on every line.
std::vector<Source> find_har_folders(const fs::path& root, const std::vector<fs::path>& files);

}  // namespace motesmith
