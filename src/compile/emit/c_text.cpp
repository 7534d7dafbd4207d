#include "compile/emit/c_text.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "base/error.h"

namespace motesmith::c_text {
namespace {

constexpr size_t kLineWidth = 110;

template <class T>
std::string literals(std::span<const std::byte> bytes) {
  std::vector<std::string> items;
  for (const T value : from_bytes<T>(bytes)) {
    if constexpr (std::is_same_v<T, float>) {
      items.push_back(float_literal(value));
    } else if constexpr (std::is_same_v<T, double>) {
      items.push_back(double_literal(value));
    } else {
      items.push_back(std::to_string(value));
    }
  }
  return wrapped(items);
}

// Decodes and removes the first UTF-8 character. A byte that starts no character stands for itself.
uint32_t take_character(std::string_view& text) {
  const auto first = static_cast<uint8_t>(text[0]);
  const int length = std::countl_one(first);
  text.remove_prefix(1);
  if (length < 2 || length > 4) return first;
  uint32_t code = first & 0x7F >> length;
  for (int taken = 1; taken < length && !text.empty() && (text[0] & 0xC0) == 0x80; ++taken) {
    code = code << 6 | (text[0] & 0x3F);
    text.remove_prefix(1);
  }
  return code;
}

}  // namespace

std::string float_literal(float value) {
  ensure(std::isfinite(value), "a program's constants are finite");
  std::string text = fmt::format("{}", value);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return text + "f";
}

std::string double_literal(double value) { return fmt::format("(double){:.16e}L", value); }

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const unsigned char c : text) {
    if (c < ' ' || c > '~') {
      literal += fmt::format("\\{:03o}", c);
      continue;
    }
    // Two question marks could start a trigraph.
    if (c == '"' || c == '\\' || c == '?') literal += '\\';
    literal += static_cast<char>(c);
  }
  return literal + "\"";
}

std::string comment_text(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const uint32_t c = take_character(text);
    const char last = safe.empty() ? '*' : safe.back();
    if ((last == '*' && c == '/') || (last == '/' && c == '*') || (last == '?' && c == '?')) safe += ' ';
    if (c >= ' ' && c <= '~' && c != '\\') {
      safe += static_cast<char>(c);
    } else {
      safe += c > 0xFFFF ? fmt::format("\\U{:08x}", c) : fmt::format("\\u{:04x}", c);
    }
  }
  return safe;
}

std::string wrapped(const std::vector<std::string>& items, std::string_view indent) {
  std::string text(indent);
  size_t line_start = 0;
  for (size_t i = 0; i < items.size(); ++i) {
    if (i > 0) text += ',';
    if (i > 0 && text.size() - line_start + items[i].size() + 2 > kLineWidth) {
      line_start = text.size() + 1;
      text += fmt::format("\n{}", indent);
    } else if (i > 0) {
      text += ' ';
    }
    text += items[i];
  }
  return text;
}

std::string array_contents(Element element, std::span<const std::byte> bytes) {
  return with_element(element, [&]<class T>(T) { return literals<T>(bytes); });
}

}  // namespace motesmith::c_text
