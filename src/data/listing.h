#pragma once

#include <vector>

#include "base/files.h"

namespace motesmith {

struct Listing {
  int depth = 12;  // also ends a loop of symbolic links
  bool enters_archives = false;
  bool skips_unreadable = false;
};

// The files that may be data, sorted and relative to `root`: not hidden ones, documents, tasks or runs.
std::vector<fs::path> list_files(const fs::path& root, const Listing& listing);

}  // namespace motesmith
