#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "base/files.h"

namespace motesmith {

// Its keys stay in the file's order, which is that of the channels.
using Document = nlohmann::ordered_json;

// JSON, JSON Lines as a list, or CBOR, by the extension. Throws an InputError with the place of a fault.
Document read_document(const fs::path& path);

// The member with this name, in any letter case. Null if `object` has none, or is no object.
const Document& member(const Document& object, std::string_view name);

// A number, or one in quotes. NaN for anything else.
double number_in(const Document& value);
// Text, or a number as it is written. Empty for anything else.
std::string text_in(const Document& value);

}  // namespace motesmith
