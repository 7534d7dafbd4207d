#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/files.h"

namespace motesmith {

// Returns true for a name that ends in .zip, .npz, .tar, or that of a compressed .tar.
bool is_archive(const fs::path& path);

// For example, "day1.tar.gz/walk.zip/1.csv" becomes "day1/walk/1.csv".
fs::path without_archive_endings(const fs::path& path);

// Maps each path in an archive to the file's contents. A link that is not followed has none.
using ArchiveFiles = std::map<std::string, std::optional<std::string>>;

// The remaining budget for unpacking an archive and those nested in it, which guards against zip bombs.
struct Expansion {
  explicit Expansion(size_t archive_bytes);
  int64_t bytes_left, files_left;
};

// Unpacks into memory, so that no name in an archive can reach the disk. If one folder holds everything, the
// paths start inside it.
ArchiveFiles unpack(std::string_view bytes, const std::string& place, Expansion& expansion);

}  // namespace motesmith
