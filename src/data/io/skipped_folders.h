#pragma once

#include "data/io/listing.h"
#include "data/io/sources.h"

namespace motesmith {

// Removes the files that lie in a search's output folder. Such a folder may also be a label's, as run/ often
// is, so it is kept if one of its files reads as a recording of the same form as those elsewhere.
void drop_files_of_runs(std::vector<fs::path>& files, const std::vector<fs::path>& runs, const fs::path& root,
                        const DataOptions& options);

// Returns the folders below `root` that seem to hold recordings, but from which nothing is read. `expected`
// lists other paths that the task uses.
std::vector<std::string> skipped_folders(const fs::path& root, const Listed& listed, const Sources& sources,
                                         const std::vector<fs::path>& expected);

}  // namespace motesmith
