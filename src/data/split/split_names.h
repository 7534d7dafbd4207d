#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "data/windows.h"

namespace motesmith {

// Returns the split that a name such as "training" or "test_set" stands for. Validation data counts as
// training data, since the search makes its own folds.
std::optional<Split> parse_split_name(std::string_view name);

// A path without the words that name its split. Both train/walk/1.csv and walk_test/1.csv become walk/1.csv.
struct SplitPath {
  fs::path rest;
  bool test = false;
};
// Validation data becomes the test data if nothing beside it is named for testing.
std::vector<SplitPath> strip_split_names(const std::vector<fs::path>& paths);

}  // namespace motesmith
