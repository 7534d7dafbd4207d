#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "data/options.h"

namespace motesmith {

// The label of each path. It comes from the folder if the folders differ, and otherwise from the file name.
struct PathLabels {
  std::vector<std::string> labels;  // A file outside the label folders gets an empty label.
  std::string assumption;           // If another reading is likely, this is the warning to give.
  bool are_folders = false;
  std::string
      choices;  // If the labels could as well be other words of the paths, this gives data.files for each.
};
PathLabels label_by_path(const std::vector<fs::path>& paths, TargetType target_type);

// Turns the path of a folder that holds one recording into a file name, so that a label can be read from it.
fs::path folder_as_file(const fs::path& folder);
// Labels paths from folder_as_file. In anna/walk/ the label is the folder itself, and in walk/take1/ it is
// the folder above.
PathLabels label_folders_of_sensors(const std::vector<fs::path>& paths, TargetType target_type);

}  // namespace motesmith
