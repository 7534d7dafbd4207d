#pragma once

#include <string_view>

#include "search/observation.h"

namespace motesmith {

inline constexpr size_t kLongestResultBytes = 4 << 20;

// What a user's command printed, or why that is no result.
struct CommandOutput {
  Measures measures;
  Curves curves;
  std::string fault;
  bool is_all_numbers = true;  // no name had a NaN
};

// Parses the last line of the output, as docs/tune.md describes it. A bad line sets `fault`, and never
// throws.
CommandOutput parse_command_output(std::string_view output);

// The start of the last line, for a message.
std::string quoted_last_line(std::string_view text);

}  // namespace motesmith
