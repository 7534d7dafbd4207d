#include "display/text_table.h"

#include <fmt/core.h>
#include <algorithm>

#include "base/text.h"

namespace motesmith {
namespace {

size_t characters(const std::string& text) {
  return std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; });
}

}  // namespace

std::string percent(double share) { return fmt::format("{:.1f}%", 100 * share); }

std::string with_commas(int64_t number) {
  std::string text = std::to_string(number);
  for (ptrdiff_t at = std::ssize(text) - 3; at > 0; at -= 3) text.insert(at, ",");
  return text;
}

std::string aligned(const TextTable& table, std::string_view indent) {
  std::vector<size_t> widths;
  for (const auto& row : table) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], characters(row[i]));
  }
  std::string text;
  for (const auto& row : table) {
    std::string line(indent);
    for (size_t i = 0; i < row.size(); ++i)
      line += row[i] + std::string(widths[i] + 2 - characters(row[i]), ' ');
    line = printable(line);
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

std::string shell_word(const std::string& text) {
  if (text.starts_with('-')) return shell_word("./" + text);
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("_-./").find(c) != std::string::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return text;
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? "'\\''" : std::string(1, c);
  return word + "'";
}

}  // namespace motesmith
