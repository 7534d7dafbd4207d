#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace motesmith {

// Returns a remedy for a mistyped word: `Did you mean "stride"?` if a known word is close, and otherwise the
// whole list.
std::string suggest(std::string_view word, const std::vector<std::string>& known);

std::string join(const std::vector<std::string>& words, std::string_view separator = ", ");

// Returns true for a letter followed by letters, digits and underscores.
bool is_plain_name(std::string_view text);

// Makes a user's text safe for a terminal, by replacing control characters with spaces.
std::string printable(std::string_view text);
// Does the same, but keeps the line ends.
std::string printable_lines(std::string_view text);

// These change only ASCII letters, and leave other scripts as they are.
std::string lower_case(std::string_view text);
std::string upper_case(std::string_view text);

}  // namespace motesmith
