#pragma once

#include "data/io/listing.h"
#include "data/io/sources.h"

namespace motesmith {

// A search's folder may be a label's too, as run/ is. This drops the files of those that are not: where none
// reads as a recording of the same form as one elsewhere.
void drop_files_of_runs(std::vector<fs::path>& files, const std::vector<fs::path>& runs, const fs::path& root,
                        const DataOptions& options);

// The folders below `root` that seem to hold recordings, and of which nothing is read. `expected` are other
// paths that the task has a use for.
std::vector<std::string> skipped_folders(const fs::path& root, const Listed& listed, const Sources& sources,
                                         const std::vector<fs::path>& expected);

}  // namespace motesmith
