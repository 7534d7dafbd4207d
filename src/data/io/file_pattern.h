#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"

namespace motesmith {

// A pattern such as data.files. In it, * and the fields {label}, {group}, {split}, {id} and {sensor} each
// match text within the name of one folder or file.
class FilePattern {
 public:
  struct Match {
    std::map<std::string, std::string> fields;
    std::string without_sensor;  // All the files of one recording have the same path without the sensor.
  };

  // Throws an InputError at `place` for an unknown field.
  FilePattern(std::string_view pattern, const std::string& place);

  std::optional<Match> match(std::string_view path) const;
  // Returns the path with these fields filled in, or nothing if the pattern has another field or a *.
  std::optional<std::string> filled(const std::map<std::string, std::string>& fields) const;
  // Matches the end of a path. Returns the match, and the folder in which it starts.
  std::optional<std::pair<Match, fs::path>> match_end(const fs::path& file) const;
  // Returns the number of components in a matching path.
  int depth() const { return depth_; }

 private:
  struct Part {
    std::string text;  // It is a field's name, "*", or literal text.
    bool is_literal;
  };

  // Records each part that has been tried, with the length of path that was left. Without this, matching
  // could take exponential time.
  using DeadEnds = std::set<std::pair<size_t, size_t>>;
  bool match_from(size_t part, std::string_view rest, std::vector<std::string_view>& texts,
                  DeadEnds& dead_ends) const;

  std::vector<Part> parts_;
  int depth_;
};

}  // namespace motesmith
