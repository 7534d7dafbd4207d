#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace motesmith {

// These use XXH3, whose values are the same in every release. To hash several parts, pass each hash as the
// next seed.
uint64_t hash_bytes(std::span<const std::byte> bytes, uint64_t seed = 0);
uint64_t hash_text(std::string_view text, uint64_t seed = 0);

// Returns the hash as sixteen hexadecimal digits.
std::string hash_digits(uint64_t hash);

}  // namespace motesmith
