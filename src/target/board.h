#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "target/flash_timing.h"
#include "target/meter.h"
#include "target/runner/settings.h"

namespace motesmith {

// The contents of a board file, which docs/boards.md describes.
struct Board {
  std::string name;  // This is the file's name without ".toml".
  std::string chip, core;
  int64_t clock_hz = 0;
  int64_t ram_bytes = 0, flash_bytes = 0;
  FlashTiming flash_timing;
  std::vector<std::string> compiler_flags;
  // These say whether code built with those flags may use float instructions, and Arm's DSP extension.
  bool has_fpu = false, has_dsp = false;
  double power_mw = 0;
  std::string power_source;  // It cites the source of power_mw.
  fs::path estimator;        // This is the energy estimator's file, if the board has one.
  std::optional<RunnerSettings> runner;
  MeterOpener meter;  // It is empty if the board has no power meter.
  uint64_t hash = 0;  // It covers the text of the file and of its base, except [runner] and [meter].

  double seconds(int64_t cycles) const { return static_cast<double>(cycles) / static_cast<double>(clock_hz); }
  double microjoules(int64_t cycles) const { return seconds(cycles) * power_mw * 1e3; }
};

// Returns true if the name has a slash or ends in ".toml". load_board reads such a name as a file.
bool is_board_path(const std::string& name_or_path);

// Loads a built-in board or a user's file. For an unknown name, throws an InputError that suggests the
// nearest.
Board load_board(const std::string& name_or_path);

// The boards are sorted by name.
std::vector<Board> builtin_boards();

}  // namespace motesmith
