#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "data/options.h"

namespace motesmith {

// The label that each path shows, by its folder if those differ and otherwise by its name.
struct PathLabels {
  std::vector<std::string> labels;  // empty for a file that lies outside the others' folders
  std::string assumption;           // for a warning, if another reading is likely
  bool are_folders = false;
};
PathLabels label_by_path(const std::vector<fs::path>& paths, Kind kind);

// A folder that is one recording, as the file that it would otherwise be.
fs::path folder_as_file(const fs::path& folder);
// For such paths. In anna/walk/ the folder is the label, and in walk/take1/ the one above it.
PathLabels label_folders_of_sensors(const std::vector<fs::path>& paths, Kind kind);

}  // namespace motesmith
