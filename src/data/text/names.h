#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"

namespace motesmith {

// Returns `text`, composed, if it can name a label, channel, group or file: UTF-8 with no control characters.
// Otherwise throws an InputError at `place`.
std::string checked_name(std::string_view text, const std::string& place);

// Unicode's NFC, so that the two ways to store an accent, as in a Mac's file names and a typed task, are one.
std::string composed(std::string_view text);

// For comparing in any script: without letter case, widths, superscripts and invisible marks.
std::string folded(std::string_view text);

// One spelling for each whole number, so that user01 in a file's name meets 1, or 1.0, in a table.
std::string plain_id(std::string_view text);

// In lower case, with its dot.
std::string extension_of(const fs::path& file);

// Any bytes at all, shortened and escaped for a message.
std::string in_quotes(std::string_view text);

// "a, b, c and 4 more".
std::string first_few(const std::vector<std::string>& names);

// "1 row", "2 rows".
std::string counted(int64_t count, std::string_view noun);

}  // namespace motesmith
