#pragma once

#include "base/toml_table.h"
#include "search/strategy.h"

namespace motesmith {

// The [search] table, of a task or of a tuning file.
struct SearchSettings {
  std::optional<double> time_s;
  std::optional<int> trials, jobs;
  StrategySettings strategy;
  std::optional<std::vector<Point>> starts;  // in place of the usual ones
  std::string starts_place;
  std::optional<fs::path> start_from;  // an earlier study
  std::optional<bool> ensembles;       // whether leaders may be averaged; a tuning has no such key
};

// The table, which may also have these keys of the caller's own.
TomlTable search_table(const TomlTable& top, std::vector<std::string> more_keys = {});
// Paths are relative to `folder`.
SearchSettings parse_search(const TomlTable& search, const fs::path& folder);

// Throws an InputError for a start with a name or a value that the space does not have.
void check_starts(const SearchSettings& settings, const Space& space);

// A program and its arguments, or nothing if the key is absent.
std::vector<std::string> parse_command(const TomlTable& table, std::string_view key);

// A file of rules or of C that a task names.
std::string read_source(const fs::path& path);

// Call this before reading any other key, since a newer file's keys would otherwise be reported as unknown.
void check_version(const toml::table& document);

}  // namespace motesmith
