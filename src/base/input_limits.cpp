#include "base/input_limits.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/units.h"

namespace motesmith {
namespace {

// Counting stops here, so that it takes little memory and cannot overflow.
constexpr int kDeepestCounted = 16 * kMostDocumentNesting;

// Returns the position of the closing quote of the string that starts at `at`, or else the end of the text.
size_t string_end(std::string_view text, size_t at, std::string_view quotes) {
  for (at += quotes.size(); at < text.size() && !text.substr(at).starts_with(quotes); ++at) {
    if (text[at] == '\\' && quotes[0] == '"') ++at;
  }
  return std::min(at + quotes.size() - 1, text.size());
}

size_t toml_string_end(std::string_view text, size_t at) {
  const std::string triple(3, text[at]);
  if (!text.substr(at).starts_with(triple)) return string_end(text, at, text.substr(at, 1));
  // Quotes just before the closing three are the string's own.
  return std::min(text.find_first_not_of(triple[0], string_end(text, at, triple)), text.size()) - 1;
}

}  // namespace

std::string read_within(const fs::path& path, int64_t most_bytes, const std::string& remedy) {
  const auto check_size = [&](uintmax_t bytes) {
    if (bytes > static_cast<uintmax_t>(most_bytes))
      throw InputError(path.string(), "the file is over " + format_bytes(most_bytes), remedy);
  };
  std::error_code unknown;
  if (const uintmax_t bytes = fs::file_size(path, unknown); !unknown) check_size(bytes);
  if (!fs::is_other(path, unknown)) return read_file(path);
  // A pipe or a device has no size to ask for.
  std::ifstream stream(path, std::ios::binary);
  if (!stream) return read_file(path);
  std::string text, part(size_t{1} << 16, '\0');
  while (stream.read(part.data(), std::ssize(part)).gcount() > 0)
    check_size(text.append(part, 0, stream.gcount()).size());
  return text;
}

int json_nesting(std::string_view text) {
  int depth = 0, deepest = 0;
  for (size_t at = 0; at < text.size() && depth < kDeepestCounted; ++at) {
    if (text[at] == '"') {
      at = string_end(text, at, "\"");
    } else if (text[at] == '[' || text[at] == '{') {
      deepest = std::max(deepest, ++depth);
    } else if ((text[at] == ']' || text[at] == '}') && depth > 0) {
      --depth;
    }
  }
  return deepest;
}

int toml_nesting(std::string_view text) {
  // This counts the dots of the current key, for the top level and for each open bracket.
  std::vector<int> dots{0};
  int depth = 0, deepest = 0;
  for (size_t at = 0; at < text.size() && depth < kDeepestCounted; ++at) {
    const char letter = text[at];
    if (letter == '"' || letter == '\'') {
      at = toml_string_end(text, at);
    } else if (letter == '#') {
      at = std::min(text.find('\n', at), text.size()) - 1;
    } else if (letter == '.') {
      ++dots.back();
      ++depth;
    } else if (letter == '[' || letter == '{') {
      dots.push_back(0);
      ++depth;
    } else if (letter == ',' || letter == '\n') {
      depth -= std::exchange(dots.back(), 0);
    } else if ((letter == ']' || letter == '}') && dots.size() > 1) {
      depth -= dots.back() + 1;
      dots.pop_back();
    }
    deepest = std::max(deepest, depth);
  }
  return deepest;
}

int cbor_nesting(std::string_view bytes) {
  enum Major { kBytes = 2, kText, kArray, kMap, kTag };
  constexpr uint64_t kUntilBreak = UINT64_MAX;
  constexpr unsigned kOneByteFollows = 24, kEightBytesFollow = 27, kOpenLength = 31, kBreak = 0xFF;
  std::vector<uint64_t> awaited{1};  // It counts the items still to come at each level.
  int deepest = 0;
  for (size_t at = 0; at < bytes.size() && !awaited.empty() && deepest < kDeepestCounted;) {
    const auto head = static_cast<uint8_t>(bytes[at++]);
    const unsigned major = head >> 5, form = head & 31;
    uint64_t size = form;
    if (form >= kOneByteFollows && form <= kEightBytesFollow) {
      size = 0;
      for (const char byte : bytes.substr(at, size_t{1} << (form - kOneByteFollows))) {
        size = size << 8 | static_cast<uint8_t>(byte);
        ++at;
      }
    }
    size = std::min<uint64_t>(size, bytes.size() - at);
    if (awaited.back() != kUntilBreak) --awaited.back();
    if (head == kBreak) {
      awaited.pop_back();
    } else if (form == kOpenLength) {
      awaited.push_back(kUntilBreak);
    } else if (major == kBytes || major == kText) {
      at += size;
    } else if (major == kArray || major == kMap || major == kTag) {
      awaited.push_back(major == kArray ? size : major == kMap ? 2 * size : 1);
    }
    deepest = std::max(deepest, static_cast<int>(awaited.size()) - 1);
    while (!awaited.empty() && awaited.back() == 0) awaited.pop_back();
  }
  return deepest;
}

void check_nesting(int nesting, const std::string& place, const std::string& remedy) {
  if (nesting > kMostDocumentNesting)
    throw InputError(place, fmt::format("it is nested too deeply, past {} levels", kMostDocumentNesting),
                     remedy);
}

}  // namespace motesmith
