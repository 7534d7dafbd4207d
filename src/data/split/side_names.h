#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "data/windows.h"

namespace motesmith {

// The side that a name such as "training" or "test_set" gives. Validation data counts as training data, since
// the search makes its own folds.
std::optional<Side> side_named(std::string_view name);

// A file's path without what says its side: train/walk/1.csv and walk_test/1.csv both leave walk/1.csv.
struct SidedPath {
  fs::path rest;
  bool test = false;
};
// Where nothing beside it is for testing, the validation data is.
std::vector<SidedPath> remove_side_names(const std::vector<fs::path>& paths);

}  // namespace motesmith
