#include "data/io/file_pattern.h"

#include <fnmatch.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "data/text/names.h"

namespace motesmith {
namespace {

// Returns the length of the name up to a date such as 2024-05-17, or else its whole length.
size_t before_date(std::string_view name) {
  const std::string text(name);
  for (size_t at = 0; (at = text.find_first_of("12", at)) != std::string::npos; ++at) {
    if (fnmatch("[12][09][0-9][0-9][-_][01][0-9][-_][0-3][0-9]*", &text[at], 0) == 0) return at;
  }
  return name.size();
}

}  // namespace

FilePattern::FilePattern(std::string_view pattern, const std::string& place) {
  const std::vector<std::string> fields{"{label}", "{group}", "{split}", "{id}", "{sensor}"};
  constexpr size_t kLongestPattern = 1024;
  if (pattern.size() > kLongestPattern)
    throw InputError(place, "the pattern is longer than 1,024 characters", "Let * stand for what varies.");
  if (pattern.starts_with("./")) pattern.remove_prefix(2);
  depth_ = 1 + static_cast<int>(std::ranges::count(pattern, '/'));
  while (!pattern.empty()) {
    size_t length = std::min(pattern.find_first_of("{*"), pattern.size());
    if (length > 0) {
      parts_.push_back({std::string(pattern.substr(0, length)), true});
    } else if (pattern[0] == '*') {
      length = 1;
      parts_.push_back({"*", false});
    } else {
      length = std::min(pattern.find('}'), pattern.size() - 1) + 1;
      const std::string_view field = pattern.substr(0, length);
      if (std::ranges::count(fields, field) == 0) {
        throw InputError(place, "unknown field " + in_quotes(field), suggest(field, fields));
      }
      parts_.push_back({std::string(field.substr(1, length - 2)), false});
    }
    pattern.remove_prefix(length);
  }
}

std::optional<std::string> FilePattern::filled(const std::map<std::string, std::string>& fields) const {
  std::string path;
  for (const Part& part : parts_) {
    if (!part.is_literal && (part.text == "*" || !fields.contains(part.text))) return std::nullopt;
    path += part.is_literal ? part.text : fields.at(part.text);
  }
  return path;
}

std::optional<std::pair<FilePattern::Match, fs::path>> FilePattern::match_end(const fs::path& file) const {
  const fs::path whole = fs::absolute(file).lexically_normal();
  fs::path root = whole;
  for (int level = 0; level < depth_; ++level) root = root.parent_path();
  const std::optional<Match> found = match(whole.lexically_relative(root).string());
  return found ? std::optional(std::pair(*found, root)) : std::nullopt;
}

std::optional<FilePattern::Match> FilePattern::match(std::string_view path) const {
  std::vector<std::string_view> texts(parts_.size());
  DeadEnds dead_ends;
  if (!match_from(0, path, texts, dead_ends)) return std::nullopt;
  Match match;
  for (size_t index = 0; index < parts_.size(); ++index) {
    const Part& part = parts_[index];
    if (!part.is_literal) match.fields[part.text] = texts[index];
    match.without_sensor += !part.is_literal && part.text == "sensor" ? "*" : texts[index];
  }
  return match;
}

bool FilePattern::match_from(size_t part, std::string_view rest, std::vector<std::string_view>& texts,
                             DeadEnds& dead_ends) const {
  if (part == parts_.size()) return rest.empty();
  const auto takes = [&](size_t length) {
    texts[part] = rest.substr(0, length);
    return match_from(part + 1, rest.substr(length), texts, dead_ends);
  };
  const std::string& text = parts_[part].text;
  if (parts_[part].is_literal) return rest.starts_with(text) && takes(text.size());

  if (!dead_ends.emplace(part, rest.size()).second) return false;
  // {label} is greedy, so that {label}_* finds sit_down in sit_down_3. Before a dot it is lazy like the other
  // fields, since the id in <label>.<id>.csv may hold more dots.
  const bool is_greedy =
      text == "label" && part + 1 < parts_.size() && !parts_[part + 1].text.starts_with('.');
  const size_t least = text == "*" ? 0 : 1, most = std::min(rest.find('/'), rest.size());
  // It takes a part of a date only if nothing else matches.
  const size_t undated = is_greedy ? before_date(rest.substr(0, most)) : 0;
  for (size_t length = undated; is_greedy && length >= least; --length) {
    if (takes(length)) return true;
  }
  for (size_t length = is_greedy ? undated + 1 : least; length <= most; ++length) {
    if (takes(is_greedy ? most + undated + 1 - length : length)) return true;
  }
  return false;
}

}  // namespace motesmith
