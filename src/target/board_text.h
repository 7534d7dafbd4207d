#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/files.h"
#include "base/toml_table.h"

namespace motesmith {

// The names are sorted.
std::vector<std::string> builtin_board_names();
TextFile builtin_board_file(const std::string& name);

struct BoardText {
  toml::table root;  // Whatever the file leaves to its `base` is filled in.
  // Stored studies hold this hash, so its definition must not change. It leaves out [runner] and [meter],
  // which only describe the wiring. A file with neither, and no base, has the hash of its whole text.
  uint64_t hash = 0;
};

BoardText read_board_text(std::string_view text, const fs::path& path);

}  // namespace motesmith
