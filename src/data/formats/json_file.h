#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "base/files.h"

namespace motesmith {

// A JSON document whose keys stay in the file's order, since that is the order of the channels.
using Document = nlohmann::ordered_json;

// Reads JSON, CBOR or JSON Lines, by the extension. JSON Lines becomes a list. Throws an InputError that
// gives the place of a syntax error.
Document read_document(const fs::path& path);

// Returns the member with this name in any letter case, or null if there is none.
const Document& member(const Document& object, std::string_view name);

// Returns a number, even if it is in quotes. Returns NaN for any other value.
double number_in(const Document& value);
// Returns a string's text, or a number as it is written. Returns an empty string for any other value.
std::string text_in(const Document& value);

}  // namespace motesmith
