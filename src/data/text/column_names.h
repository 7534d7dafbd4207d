#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace motesmith {

// A parsed column name. Both "Start time (ms)" and "start_time_ms" give the word start_time and the unit
// 0.001.
struct ColumnName {
  std::string word;
  double unit_s = 0;  // It is 0 unless the name includes a unit of time.
};
ColumnName parse_column_name(std::string_view name);

// Returns 0.001 for "ms", and 0 for a word that is not a unit of time.
double seconds_in(std::string_view unit);

// Returns the standard spelling of a known unit, with or without brackets: "(°/s)" and "dps" both give
// "deg/s". Returns an empty string for any other text.
std::string known_unit(std::string_view text);

// Returns the known unit in brackets at the end of a name such as "Acceleration x (m/s^2)", or an empty
// string.
std::string unit_in(std::string_view name);

// Finds `wanted` among `names`, in any letter case. Failing that, it accepts the only name that differs just
// in spaces, underscores, hyphens or its unit.
std::optional<int> find_name(const std::vector<std::string>& names, const std::string& wanted);

}  // namespace motesmith
