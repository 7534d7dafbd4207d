#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "base/toml_table.h"

namespace motesmith {

// A board file's [runner] table, which says how to reach the physical board. docs/hardware.md describes it.
struct RunnerSettings {
  std::string flasher;  // It is "openocd" or "pyocd".
  // These are OpenOCD's scripts, and the commands that follow them.
  std::vector<std::string> config, commands;
  std::string target;  // This is pyOCD's name for the chip.
  std::string probe;   // This is the probe's serial number. If it is empty, any probe is used.
  fs::path folder;     // This is the board file's folder, and is empty for a built-in board.
  fs::path port;       // The last component may have wildcards.
  int baud = 0;
  // This C code includes a file that defines the functions of boards/runner/support.h.
  std::string support_code;
  uint32_t flash_origin = 0, ram_origin = 0;
  // It is set if only this much of the board's RAM is contiguous from the origin.
  std::optional<int64_t> ram_bytes;
};

// Returns nothing if the file has no [runner] table. Relative paths start at `folder`.
std::optional<RunnerSettings> read_runner(const TomlTable& board_file, const fs::path& folder);

}  // namespace motesmith
