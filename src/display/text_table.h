#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace motesmith {

using TextTable = std::vector<std::vector<std::string>>;  // the first row is the heading

std::string percent(double share);

std::string with_commas(int64_t number);

// The table as printable text, with its columns padded.
std::string aligned(const TextTable& table, std::string_view indent = "");

// A path as one word of a shell command, which is not taken for a flag.
std::string shell_word(const std::string& text);

}  // namespace motesmith
