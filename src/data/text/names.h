#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"

namespace motesmith {

// Checks that `text` can name a label, channel, group or file, and returns it in NFC. Throws an InputError at
// `place` unless it is UTF-8 without control characters.
std::string checked_name(std::string_view text, const std::string& place);

// Normalises to Unicode's NFC, so that an accent in a Mac's file name equals one typed into a task file. A
// no-break space becomes a plain one.
std::string composed(std::string_view text);

// Removes letter case, widths, superscripts and invisible marks, so that names in any script can be compared.
std::string folded(std::string_view text);

// Normalises a whole number, so that the 01 in a file's name equals 1 or 1.0 in a table.
std::string plain_id(std::string_view text);

// Returns the extension in lower case, with its dot.
std::string extension_of(const fs::path& file);

// Quotes any bytes for a message, shortened and escaped.
std::string in_quotes(std::string_view text);

// Returns a short list such as "a, b, c and 4 more".
std::string first_few(const std::vector<std::string>& names);

// Returns a count with its noun, such as "1 row" or "2 rows".
std::string counted(int64_t count, std::string_view noun);

}  // namespace motesmith
