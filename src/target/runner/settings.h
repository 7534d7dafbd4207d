#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "base/toml_table.h"

namespace motesmith {

// A board file's [runner] table: how to reach the physical board. docs/hardware.md describes it.
struct RunnerSettings {
  std::string flasher;                        // the program: "openocd" or "pyocd"
  std::vector<std::string> config, commands;  // OpenOCD's scripts, and what follows them
  std::string target;                         // pyOCD's name for the chip
  std::string probe;                          // its serial number; empty for any
  fs::path folder;                            // the board file's; empty for a built-in one
  fs::path port;                              // its last part may have wildcards
  int baud = 0;
  std::string support_code;  // C that defines boards/runner/support.h's functions, by including a file
  uint32_t flash_origin = 0, ram_origin = 0;
  std::optional<int64_t> ram_bytes;  // in one piece from the origin, where that is not all of the board's
};

// Nothing if the file has no such table. Relative paths start at `folder`.
std::optional<RunnerSettings> read_runner(const TomlTable& board_file, const fs::path& folder);

}  // namespace motesmith
