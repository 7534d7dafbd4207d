#pragma once

#include <cstddef>
#include <cstring>
#include <span>
#include <vector>

namespace motesmith {

// Raw values in the device's byte order, which is little-endian like the host's.
using Bytes = std::vector<std::byte>;

template <class Range>
Bytes to_bytes(const Range& values) {
  const auto view = std::as_bytes(std::span(values));
  return {view.begin(), view.end()};
}

template <class T>
std::vector<T> from_bytes(std::span<const std::byte> bytes) {
  std::vector<T> values(bytes.size() / sizeof(T));
  if (!values.empty()) std::memcpy(values.data(), bytes.data(), values.size() * sizeof(T));
  return values;
}

}  // namespace motesmith
