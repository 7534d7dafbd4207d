#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "graph/tensor.h"

// These functions print values and users' text as C99 source.
namespace motesmith::c_text {

// Returns the shortest literal that gives these bits back.
std::string float_literal(float value);
// The value is written as a long double, since some builds make every plain literal a float.
std::string double_literal(double value);
// Anything but printable ASCII is escaped, so the bytes survive any compiler's idea of the source's encoding.
std::string string_literal(std::string_view text);
// Makes text safe inside a C comment, so that it cannot end or nest the comment, or continue its line. Other
// characters than ASCII are written as in "\u00fc".
std::string comment_text(std::string_view text);

// Joins `items` with commas, in lines that are indented and wrapped.
std::string wrapped(const std::vector<std::string>& items, std::string_view indent = "    ");
std::string array_contents(Element element, std::span<const std::byte> bytes);

}  // namespace motesmith::c_text
