#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/files.h"

// These functions refuse a file that is too large or too deeply nested, before a library spends memory or
// stack on it.
namespace motesmith {

inline constexpr int kMostDocumentNesting = 64;

// Works like read_file, but stops at the limit, so that an endless device is refused too.
std::string read_within(const fs::path& path, int64_t most_bytes, const std::string& remedy);

// These return an upper bound on the depth that a parser would reach. They accept any bytes and do not
// recurse. The libraries' own limits are not enough, since TOML's dotted keys and CBOR's tags and chunked
// strings also recurse.
int json_nesting(std::string_view text);
int toml_nesting(std::string_view text);
int cbor_nesting(std::string_view bytes);

// Throws an InputError at `place` if `nesting` is above kMostDocumentNesting.
void check_nesting(int nesting, const std::string& place, const std::string& remedy);

}  // namespace motesmith
