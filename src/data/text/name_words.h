#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace motesmith {

// Splits a path or a column name into words and numbers: "subject07_TakeB" gives subject, 07, Take and B. The
// results are views of `name`.
std::vector<std::string_view> parts_of_name(std::string_view name);
// Does the same, but returns the words in lower case and the numbers without leading zeros.
std::vector<std::string> plain_parts(std::string_view name);

bool is_number_part(std::string_view part);

// These take a word in lower case. "subject" and "patient" are person words, and "device" and "session" are
// source words.
bool is_person_word(std::string_view word);
bool is_source_word(std::string_view word);

// Returns the parts of a recording's name, without its extension and its label.
std::vector<std::string> parts_beside_label(std::string_view name, std::string_view label);

}  // namespace motesmith
