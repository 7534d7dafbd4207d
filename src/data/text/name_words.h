#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace motesmith {

// The words and numbers in a path or a heading: "subject07_TakeB" gives subject, 07, Take and B. They are
// views of `name`.
std::vector<std::string_view> parts_of_name(std::string_view name);
// The same in lower case, and with numbers that have no leading zeros.
std::vector<std::string> plain_parts(std::string_view name);

bool is_number_part(std::string_view part);

// These take a word in lower case: one such as "subject" or "patient", and one such as "device" or "session".
bool is_person_word(std::string_view word);
bool is_source_word(std::string_view word);

// The parts of a recording's name, without its extension and without the label.
std::vector<std::string> parts_beside_label(std::string_view name, std::string_view label);

}  // namespace motesmith
