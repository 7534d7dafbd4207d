#include "target/board.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "base/toml_table.h"
#include "target/board_text.h"
#include "target/compiler_flags.h"
#include "target/core_kind.h"

namespace motesmith {
namespace {

constexpr int64_t kLargestMemory = 64 << 20;

template <class T>
T required(const TomlTable& table, std::string_view key, const std::optional<T>& value) {
  if (!value) table.fail(key, "missing", "Add it. docs/boards.md has a whole board file to copy.");
  return *value;
}

int64_t memory_bytes(const TomlTable& table, std::string_view key) {
  const int64_t bytes = required(table, key, table.bytes(key));
  if (bytes > kLargestMemory) table.fail(key, "too large for a microcontroller", "Use at most 64MiB.");
  return bytes;
}

int power_of_two(const TomlTable& table, std::string_view key, int low, int high) {
  const auto value = static_cast<unsigned>(required(table, key, table.integer(key, low, high)));
  if (!std::has_single_bit(value)) {
    table.fail(key, "not a power of two",
               fmt::format("Use {} or {}.", std::bit_floor(value), std::bit_ceil(value)));
  }
  return static_cast<int>(value);
}

FlashCache read_cache(const TomlTable& timing, std::string_view key, int read_bytes) {
  if (!timing.find(key)) return {};
  const TomlTable cache = timing.table(key, {"lines", "line_bytes", "ways"});
  const auto lines = static_cast<int>(required(cache, "lines", cache.integer("lines", 1, 16384)));
  const auto ways = static_cast<int>(cache.integer("ways", 1, lines).value_or(lines));
  if (lines % ways != 0 || !std::has_single_bit<unsigned>(lines / ways)) {
    cache.fail("ways", "lines / ways is not a power of two",
               "Correct one, or leave ways out for a fully associative cache.");
  }
  return {lines, power_of_two(cache, "line_bytes", read_bytes, 128), ways};
}

FlashTiming read_flash_timing(const TomlTable& file) {
  const TomlTable table = file.table(
      "flash_timing", {"wait_states", "read_bytes", "prefetch", "code_cache", "data_cache", "shared_cache"});
  const int read_bytes = power_of_two(table, "read_bytes", 4, 128);
  const bool shared = table.find("shared_cache") != nullptr;
  if (shared && (table.find("code_cache") || table.find("data_cache"))) {
    table.fail("shared_cache", "it takes the place of code_cache and data_cache", "Remove it, or them.");
  }
  return {
      .wait_states = static_cast<int>(required(table, "wait_states", table.integer("wait_states", 0, 1000))),
      .read_bytes = read_bytes,
      .prefetch = table.flag("prefetch").value_or(false),
      .code_cache = read_cache(table, shared ? "shared_cache" : "code_cache", read_bytes),
      .data_cache = read_cache(table, "data_cache", read_bytes),
      .shared_cache = shared};
}

const CoreKind& read_core(const TomlTable& file) {
  std::vector<std::string> names;
  for (const CoreKind& kind : core_kinds()) names.push_back(kind.name);
  const CoreKind& core = core_kind(required(file, "core", file.one_of("core", names)));
  // The core decides the family, so the key is only checked. "stm32" is accepted as another name for
  // "cortex-m".
  std::vector<std::string> families{core.family.name};
  if (core.family.name == "cortex-m") families.emplace_back("stm32");
  file.one_of("family", families);
  return core;
}

CompilerFlags read_compiler_flags(const TomlTable& file, const CoreKind& core) {
  CompilerFlags flags = file.texts("compiler_flags").value_or(CompilerFlags{});
  if (!names_processor(flags))
    flags.insert(flags.begin(), core.default_flags.begin(), core.default_flags.end());
  return flags;
}

// Relative paths in the text start at `folder`.
Board parse_board(std::string_view text, const fs::path& path, const fs::path& folder) {
  const auto [root, hash] = read_board_text(text, path);
  const TomlTable file(root, "",
                       {"version", "base", "chip", "core", "family", "clock_mhz", "ram", "flash",
                        "compiler_flags", "flash_timing", "power", "runner", "meter"});
  if (const int64_t version = file.integer("version", 1, INT32_MAX).value_or(1); version != 1) {
    file.fail("version", fmt::format("this Motesmith reads version 1, not {}", version),
              "Upgrade Motesmith.");
  }
  const double clock_mhz = required(file, "clock_mhz", file.positive("clock_mhz"));
  if (clock_mhz < 1e-3 || clock_mhz > 1e4) {
    file.fail("clock_mhz", "out of range", "Give the clock in megahertz, such as 180.");
  }
  const TomlTable power = file.table("power", {"milliwatts", "source", "estimator"});
  const auto estimator = power.text("estimator");
  const CoreKind& core = read_core(file);
  const CompilerFlags flags = read_compiler_flags(file, core);
  return {.name = path.stem(),
          .chip = required(file, "chip", file.text("chip")),
          .core = core.name,
          .clock_hz = std::llround(clock_mhz * 1e6),
          .ram_bytes = memory_bytes(file, "ram"),
          .flash_bytes = memory_bytes(file, "flash"),
          .flash_timing = read_flash_timing(file),
          .compiler_flags = flags,
          .has_fpu = enables_fpu(flags),
          .has_dsp = enables_dsp(flags),
          .power_mw = required(power, "milliwatts", power.positive("milliwatts")),
          .power_source = required(power, "source", power.text("source")),
          .estimator = estimator ? folder / *estimator : fs::path(),
          .runner = read_runner(file, folder),
          .meter = read_meter(file, folder),
          .hash = hash};
}

}  // namespace

bool is_board_path(const std::string& name_or_path) {
  return name_or_path.ends_with(".toml") || name_or_path.find('/') != std::string::npos;
}

Board load_board(const std::string& name_or_path) {
  if (is_board_path(name_or_path)) {
    return parse_board(read_toml_text(name_or_path), name_or_path, fs::absolute(name_or_path).parent_path());
  }
  const std::vector<std::string> names = builtin_board_names();
  if (std::ranges::count(names, name_or_path) == 0) {
    throw InputError(fmt::format("board \"{}\"", name_or_path), "unknown board",
                     suggest(name_or_path, names) + " The path of your own board file works too.");
  }
  const TextFile file = builtin_board_file(name_or_path);
  return parse_board(file.text, file.name, {});
}

std::vector<Board> builtin_boards() {
  std::vector<Board> boards;
  for (const std::string& name : builtin_board_names()) boards.push_back(load_board(name));
  return boards;
}

}  // namespace motesmith
