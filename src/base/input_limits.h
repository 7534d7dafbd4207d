#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/files.h"

// Refuses a file that is too large or too deep, before a library spends memory or stack on it.
namespace motesmith {

inline constexpr int kMostDocumentNesting = 64;

// As read_file, but it reads no further than the limit, so an endless device is refused too.
std::string read_within(const fs::path& path, int64_t most_bytes, const std::string& remedy);

// How deep a parser would go before the text's end or its first mistake, or more. These do not recurse, and
// take any bytes at all. TOML's dotted keys count, as do CBOR's tags and strings in parts.
int json_nesting(std::string_view text);
int toml_nesting(std::string_view text);
int cbor_nesting(std::string_view bytes);

// Throws an InputError at `place` if one of those is above kMostDocumentNesting.
void check_nesting(int nesting, const std::string& place, const std::string& remedy);

}  // namespace motesmith
