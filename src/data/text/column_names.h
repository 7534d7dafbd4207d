#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace motesmith {

// A column's name taken apart: "Start time (ms)" and "start_time_ms" both give start_time and 0.001.
struct ColumnName {
  std::string word;
  double unit_s = 0;  // 0 unless the name holds a unit of time
};
ColumnName parse_column_name(std::string_view name);

// 0.001 for "ms", and 0 for a word that is no unit of time.
double seconds_in(std::string_view unit);

// One spelling for each unit of measure that we know, with or without brackets: "(°/s)" and "dps" both give
// "deg/s". Empty for any other text.
std::string known_unit(std::string_view text);

// The known unit in brackets at the end of a name such as "Acceleration x (m/s^2)", or nothing.
std::string unit_in(std::string_view name);

// The one of `names` that is `wanted` in any letter case. Failing that, the only one that differs just in
// spaces, underscores, hyphens or its unit.
std::optional<int> find_name(const std::vector<std::string>& names, const std::string& wanted);

}  // namespace motesmith
