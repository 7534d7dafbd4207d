#include "data/text/name_words.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

enum class Letter { other, digit, capital, small };

// Letters of other scripts count as lower case.
Letter letter_kind(char letter) {
  if (letter >= '0' && letter <= '9') return Letter::digit;
  if (letter >= 'A' && letter <= 'Z') return Letter::capital;
  return (letter >= 'a' && letter <= 'z') || (letter & 0x80) != 0 ? Letter::small : Letter::other;
}

}  // namespace

std::vector<std::string_view> parts_of_name(std::string_view name) {
  std::vector<std::string_view> parts;
  Letter before = Letter::other;
  for (size_t at = 0; at < name.size(); ++at) {
    const Letter kind = letter_kind(name[at]);
    const bool goes_on = kind == before || (before == Letter::capital && kind == Letter::small);
    before = kind;
    if (kind == Letter::other) continue;
    if (!goes_on) parts.push_back(name.substr(at, 0));
    parts.back() = {parts.back().data(), parts.back().size() + 1};
  }
  return parts;
}

std::vector<std::string> plain_parts(std::string_view name) {
  std::vector<std::string> parts;
  for (const std::string_view part : parts_of_name(name)) parts.push_back(plain_id(lower_case(part)));
  return parts;
}

bool is_number_part(std::string_view part) { return !part.empty() && letter_kind(part[0]) == Letter::digit; }

bool is_person_word(std::string_view word) {
  static const std::set<std::string_view> words{
      "subject", "subj",     "sub",    "sbj",    "user",    "usr",     "participant", "person",
      "patient", "speaker",  "spk",    "talker", "wearer",  "athlete", "player",      "volunteer",
      "actor",   "operator", "driver", "writer", "student", "animal",  "proband",     "individual"};
  return words.contains(word);
}

bool is_source_word(std::string_view word) {
  static const std::set<std::string_view> words{"device", "machine", "serial", "session",  "recording",
                                                "trial",  "take",    "file",   "filename", "experiment",
                                                "batch",  "trip",    "day",    "site"};
  return words.contains(word);
}

std::vector<std::string> parts_beside_label(std::string_view name, std::string_view label) {
  std::vector<std::string> parts = plain_parts(fs::path(name).replace_extension().string());
  const std::vector<std::string> own = plain_parts(label);
  // A label that is one letter or a number is removed only once, since the take's name may be the same.
  for (bool again = !own.empty(); again;) {
    const auto found = std::search(parts.begin(), parts.end(), own.begin(), own.end());
    if (found == parts.end()) break;
    parts.erase(found, found + std::ssize(own));
    again = label.size() > 1 && !is_number_part(own[0]);
  }
  return parts;
}

}  // namespace motesmith
