#include "base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace motesmith {
namespace {

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 0; j < b.size(); ++j) {
      const size_t replaced = diagonal + (letter == b[j] ? 0 : 1);
      diagonal = row[j + 1];
      row[j + 1] = std::min({replaced, row[j] + 1, row[j + 1] + 1});
    }
  }
  return row.back();
}

std::string shift_letters(std::string_view text, char from, char to) {
  std::string result(text);
  for (char& letter : result) {
    if (letter >= from && letter < from + 26) letter = static_cast<char>(letter - from + to);
  }
  return result;
}

std::string without_controls(std::string_view text, bool keeps_lines) {
  std::string safe;
  for (size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    // Terminals obey U+0080 to U+009F as they do escape sequences.
    const bool is_wide = byte == 0xC2 && at + 1 < text.size() && (text[at + 1] & 0xE0) == 0x80;
    const bool is_control = is_wide || byte == 0x7F || (byte < ' ' && !(keeps_lines && byte == '\n'));
    safe += is_control ? ' ' : text[at];
    at += is_wide ? 1 : 0;
  }
  return safe;
}

}  // namespace

std::string suggest(std::string_view word, const std::vector<std::string>& known) {
  // Long words are not compared, since the edit distance takes time in proportion to the product of the
  // lengths.
  constexpr size_t kLongestCompared = 100;
  const auto distance = [&](std::string_view other) {
    return edit_distance(lower_case(word.substr(0, kLongestCompared)),
                         lower_case(other.substr(0, kLongestCompared)));
  };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  if (nearest != known.end() && distance(*nearest) <= std::max<size_t>(2, nearest->size() / 2)) {
    return fmt::format("Did you mean \"{}\"?", *nearest);
  }
  return fmt::format("Use one of: {}.", join(known));
}

std::string join(const std::vector<std::string>& words, std::string_view separator) {
  return fmt::format("{}", fmt::join(words, separator));
}

bool is_plain_name(std::string_view text) {
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  return !text.empty() && std::isalpha(static_cast<unsigned char>(text[0])) != 0 &&
         std::ranges::all_of(text, is_plain);
}

std::string printable(std::string_view text) { return without_controls(text, false); }
std::string printable_lines(std::string_view text) { return without_controls(text, true); }

std::string lower_case(std::string_view text) { return shift_letters(text, 'A', 'a'); }
std::string upper_case(std::string_view text) { return shift_letters(text, 'a', 'A'); }

}  // namespace motesmith
