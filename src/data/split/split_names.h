#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "data/windows.h"

namespace motesmith {

// The side that a name such as "training" or "test_set" gives. Validation data counts as training data, since
// the search makes its own folds.
std::optional<Split> parse_split_name(std::string_view name);

// A file's path without what says its side: train/walk/1.csv and walk_test/1.csv both leave walk/1.csv.
struct SplitPath {
  fs::path rest;
  bool test = false;
};
// Where nothing beside it is for testing, the validation data is.
std::vector<SplitPath> strip_split_names(const std::vector<fs::path>& paths);

}  // namespace motesmith
