#include "data/text/names.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <optional>

#include "base/error.h"
#include "base/text.h"

namespace motesmith {
namespace {

// Returns nothing unless `text` is UTF-8.
std::optional<std::string> mapped(std::string_view text, int options) {
  utf8proc_uint8_t* bytes = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &bytes,
                   static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | options));
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(bytes, std::free);
  return size < 0 ? std::nullopt : std::optional(std::string(reinterpret_cast<const char*>(bytes), size));
}

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char letter) { return letter < 0x80; });
}

}  // namespace

std::string checked_name(std::string_view text, const std::string& place) {
  if (!is_ascii(text) && !mapped(text, 0)) {
    throw InputError(place, in_quotes(text) + " is not UTF-8 text",
                     "Save the file as UTF-8 (\"CSV UTF-8\" in a spreadsheet), or change the name.");
  }
  if (std::ranges::any_of(text, [](unsigned char letter) { return letter < ' ' || letter == 0x7F; })) {
    throw InputError(place, in_quotes(text) + " holds a line break or another control character",
                     "Remove it.");
  }
  return composed(text);
}

std::string composed(std::string_view text) {
  if (is_ascii(text)) return std::string(text);
  std::string name = mapped(text, 0).value_or(std::string(text));
  for (size_t at = 0; (at = name.find("\u00A0", at)) != std::string::npos;) name.replace(at, 2, " ");
  return name;
}

std::string folded(std::string_view text) {
  if (is_ascii(text)) return lower_case(text);
  return mapped(text, UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE).value_or(std::string(text));
}

std::string plain_id(std::string_view text) {
  std::string_view digits = text.substr(0, text.size() - (text.ends_with(".0") ? 2 : 0));
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string_view::npos) {
    return std::string(text);
  }
  while (digits.size() > 1 && digits.starts_with('0')) digits.remove_prefix(1);
  return std::string(digits);
}

std::string extension_of(const fs::path& file) { return lower_case(file.extension().string()); }

std::string in_quotes(std::string_view text) {
  constexpr size_t kLongest = 60;
  return fmt::format("{:?}{}", text.substr(0, kLongest), text.size() > kLongest ? "..." : "");
}

std::string first_few(const std::vector<std::string>& names) {
  constexpr size_t kShown = 4;
  if (names.size() <= kShown) return join(names);
  return fmt::format("{} and {} more", join({names.begin(), names.begin() + kShown - 1}),
                     names.size() - kShown + 1);
}

std::string counted(int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace motesmith
