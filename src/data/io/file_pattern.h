#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"

namespace motesmith {

// The task's `files`: a path in which * and {label}, {group}, {split}, {id} and {sensor} stand for text
// within one folder's or file's name.
class FilePattern {
 public:
  struct Match {
    std::map<std::string, std::string> fields;
    std::string without_sensor;  // the same for the files of one recording
  };

  // Throws an InputError at `place` for an unknown field.
  FilePattern(std::string_view pattern, const std::string& place);

  std::optional<Match> match(std::string_view path) const;
  // The path that has these fields. Nothing if the pattern has another, or a *.
  std::optional<std::string> filled(const std::map<std::string, std::string>& fields) const;
  // Of the end of a path: the match, and the folder that it starts in.
  std::optional<std::pair<Match, fs::path>> match_end(const fs::path& file) const;
  // The number of names in a matching path.
  int depth() const { return depth_; }

 private:
  struct Part {
    std::string text;  // a field's name, "*", or literal text
    bool is_literal;
  };

  // The parts that were tried, each with the length of path then left. Trying one again would be exponential.
  using DeadEnds = std::set<std::pair<size_t, size_t>>;
  bool match_from(size_t part, std::string_view rest, std::vector<std::string_view>& texts,
                  DeadEnds& dead_ends) const;

  std::vector<Part> parts_;
  int depth_;
};

}  // namespace motesmith
