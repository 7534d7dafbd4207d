#pragma once

#include <vector>

#include "base/files.h"

namespace motesmith {

struct Listing {
  int depth = 12;  // The limit also ends a loop of symbolic links.
  bool enters_archives = false;
  bool skips_unreadable = false;
};

// The paths are sorted, and relative to the root.
struct Listed {
  std::vector<fs::path> files;
  // These folders are hidden or too deep. Those that tools keep, such as .git, are not listed.
  std::vector<fs::path> unopened;
  std::vector<fs::path> runs;     // These folders hold a study.
  std::vector<fs::path> ignored;  // These files and folders are never data.
};

// Lists the files that may be data. It leaves out hidden files, documents, task files and a search's output.
Listed list_folder(const fs::path& root, const Listing& listing);
inline std::vector<fs::path> list_files(const fs::path& root, const Listing& listing) {
  return list_folder(root, listing).files;
}

}  // namespace motesmith
