#pragma once

#include <string>
#include <vector>

#include "base/files.h"

// Users' data, on disk or in archives. An archive is a folder: takes.zip/walk/1.csv is a path like any other,
// for readers and in messages.
namespace motesmith {

bool is_folder(const fs::path& path);
bool is_file(const fs::path& path);
bool is_empty_file(const fs::path& path);

// Throws an InputError if the file cannot be read, or is larger than 2 GB.
std::string read_data(const fs::path& path);

struct FolderContents {
  std::vector<fs::path> files, folders;  // each in order, with the folder's path; archives are files here
};
// Empty, with `error` set, if it cannot be listed.
FolderContents contents_of(const fs::path& folder, std::error_code& error);

// A thread keeps the archives that it has unpacked. A loader holds one of these, to free them when it ends.
struct ArchiveUse {
  ArchiveUse() = default;
  ~ArchiveUse();
  ArchiveUse(const ArchiveUse&) = delete;
  ArchiveUse& operator=(const ArchiveUse&) = delete;
};

}  // namespace motesmith
