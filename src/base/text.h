#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace motesmith {

// A remedy for a mistyped word: `Did you mean "stride"?` if one is close, and otherwise the whole list.
std::string suggest(std::string_view word, const std::vector<std::string>& known);

std::string join(const std::vector<std::string>& words, std::string_view separator = ", ");

// A letter, and then letters, digits and underscores.
bool is_plain_name(std::string_view text);

// For a terminal. Control characters, which users' text may hold, become spaces.
std::string printable(std::string_view text);
// Likewise, but for the line ends.
std::string printable_lines(std::string_view text);

// ASCII letters only, so that text in other scripts is left as it is.
std::string lower_case(std::string_view text);
std::string upper_case(std::string_view text);

}  // namespace motesmith
