#pragma once

#include <toml++/toml.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace motesmith {

inline constexpr int64_t kMostTomlBytes = 4 << 20;

// Throws an InputError at the line of a syntax error, or if the text is too long or too deep. `path` names
// the text in every later message.
toml::table parse_toml(std::string_view text, const std::string& path);
// Reads a file for parse_toml, and refuses one over kMostTomlBytes.
std::string read_toml_text(const std::string& path);

// Returns the node's file and line, such as "task.toml:12".
std::string place_of(const toml::node& node);

// Returns the line on which a string's text starts, which may be the line after its opening quotes.
int first_line_of(const toml::node& text);

// Lists the keys of a table in which the user chooses the names.
std::vector<std::string> keys_of(const toml::table& table);

// These return the text as a TOML value, quoted and escaped on one line.
std::string to_toml_string(const std::string& text);
std::string to_toml_list(std::vector<std::string> texts);

// A strict view of one table of a user's file. A wrong type, or a key that is not in `known`, is an
// InputError that names the line.
class TomlTable {
 public:
  // `name` is the table's dotted name in messages, and empty at the top level.
  TomlTable(const toml::table& table, std::string name, const std::vector<std::string>& known);

  // An absent table reads as an empty one.
  TomlTable table(std::string_view key, const std::vector<std::string>& known) const;

  const toml::node* find(std::string_view key) const { return table_->get(key); }
  std::optional<std::string> text(std::string_view key) const;
  std::optional<bool> flag(std::string_view key) const;
  std::optional<int64_t> integer(std::string_view key, int64_t low, int64_t high) const;
  std::optional<double> number(std::string_view key) const;
  std::optional<double> positive(std::string_view key) const;
  std::optional<std::string> one_of(std::string_view key, const std::vector<std::string>& choices) const;
  // Whole numbers count as text here, since people write subject 5 as well as "5".
  std::optional<std::vector<std::string>> texts(std::string_view key) const;
  std::optional<int64_t> bytes(std::string_view key) const;
  std::optional<double> seconds(std::string_view key) const;

  // Returns the key's file, line and dotted name. If the key is absent, the line is the table's.
  std::string place(std::string_view key) const;
  [[noreturn]] void fail(std::string_view key, const std::string& cause, const std::string& remedy) const;

 private:
  template <class T>
  std::optional<T> exact(std::string_view key, const char* remedy) const;

  const toml::table* table_;
  const toml::node* in_file_;  // This is the table itself, or its parent if the file lacks it.
  std::string name_;
};

}  // namespace motesmith
