#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/files.h"

namespace motesmith {

// By its name: .zip, .npz, .tar, or a compressed .tar.
bool is_archive(const fs::path& path);

// "day1.tar.gz/walk.zip/1.csv" gives "day1/walk/1.csv".
fs::path without_archive_endings(const fs::path& path);

// Each file's contents by its path, and nothing for a link that is not followed.
using ArchiveFiles = std::map<std::string, std::optional<std::string>>;

// What an archive, with all those inside it, may still expand to.
struct Expansion {
  explicit Expansion(size_t archive_bytes);
  int64_t bytes_left, files_left;
};

// Unpacks into memory, so no name in an archive can touch the disk. If one folder holds everything, paths
// start inside it.
ArchiveFiles unpack(std::string_view bytes, const std::string& place, Expansion& expansion);

}  // namespace motesmith
