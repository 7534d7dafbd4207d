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

}  // namespace

std::string suggest(std::string_view word, const std::vector<std::string>& known) {
  const auto distance = [&](const std::string& other) {
    return edit_distance(lower_case(word), lower_case(other));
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

std::string lower_case(std::string_view text) { return shift_letters(text, 'A', 'a'); }
std::string upper_case(std::string_view text) { return shift_letters(text, 'a', 'A'); }

}  // namespace motesmith
