#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "target/flash_timing.h"
#include "target/meter.h"
#include "target/runner/settings.h"

namespace motesmith {

// A board file's contents. docs/boards.md describes the file.
struct Board {
  std::string name;  // the file's, without ".toml"
  std::string chip, core;
  int64_t clock_hz = 0;
  int64_t ram_bytes = 0, flash_bytes = 0;
  FlashTiming flash_timing;
  std::vector<std::string> compiler_flags;
  // What code built with those flags may use: float instructions, and Arm's DSP extension.
  bool has_fpu = false, has_dsp = false;
  double power_mw = 0;
  std::string power_source;  // where that figure comes from
  fs::path estimator;        // the energy estimator's file, or empty
  std::optional<RunnerSettings> runner;
  MeterOpener meter;  // empty if there is none
  uint64_t hash = 0;  // of the file's text and its base's, apart from [runner] and [meter]

  double seconds(int64_t cycles) const { return static_cast<double>(cycles) / static_cast<double>(clock_hz); }
  double microjoules(int64_t cycles) const { return seconds(cycles) * power_mw * 1e3; }
};

// True for anything with a slash or the ending ".toml", which load_board reads as a file.
bool is_board_path(const std::string& name_or_path);

// A built-in board, or a user's own file. Throws an InputError that suggests the nearest name.
Board load_board(const std::string& name_or_path);

// In order of name.
std::vector<Board> builtin_boards();

}  // namespace motesmith
