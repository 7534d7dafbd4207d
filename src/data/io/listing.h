#pragma once

#include <vector>

#include "base/files.h"

namespace motesmith {

struct Listing {
  int depth = 12;  // also ends a loop of symbolic links
  bool enters_archives = false;
  bool skips_unreadable = false;
};

// Paths are sorted, and relative to the root.
struct Listed {
  std::vector<fs::path> files;
  std::vector<fs::path> unopened;  // folders that are hidden or too deep, but for those that tools keep
  std::vector<fs::path> runs;      // folders with a study in them
};

// The files that may be data: not hidden ones, documents, tasks, or what a search leaves.
Listed list_folder(const fs::path& root, const Listing& listing);
inline std::vector<fs::path> list_files(const fs::path& root, const Listing& listing) {
  return list_folder(root, listing).files;
}

}  // namespace motesmith
