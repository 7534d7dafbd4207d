#pragma once

#include <string>
#include <vector>

#include "base/files.h"

// These functions read the user's data, on disk or in archives. An archive counts as a folder, so readers and
// messages treat takes.zip/walk/1.csv like any other path.
namespace motesmith {

bool is_folder(const fs::path& path);
bool is_file(const fs::path& path);
bool is_empty_file(const fs::path& path);

// Throws an InputError if the file cannot be read, or is larger than 2 GB.
std::string read_data(const fs::path& path);

// Returns up to `count` bytes from the start of the file, or nothing if it cannot be read.
std::string peek_data(const fs::path& path, size_t count);

struct FolderContents {
  // Both are sorted, and include the folder's path. An archive is listed as a file.
  std::vector<fs::path> files, folders;
};
// If the folder cannot be listed, sets `error` and returns nothing.
FolderContents contents_of(const fs::path& folder, std::error_code& error);

// Each thread caches the archives that it has unpacked. A loader holds an ArchiveUse to free them when it
// ends.
struct ArchiveUse {
  ArchiveUse() = default;
  ~ArchiveUse();
  ArchiveUse(const ArchiveUse&) = delete;
  ArchiveUse& operator=(const ArchiveUse&) = delete;
};

}  // namespace motesmith
