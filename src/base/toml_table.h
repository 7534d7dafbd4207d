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
// For parse_toml. It does not read past kMostTomlBytes.
std::string read_toml_text(const std::string& path);

// "task.toml:12".
std::string place_of(const toml::node& node);

// Of a string's text, which may start on the line after its quotes.
int first_line_of(const toml::node& text);

// For a table whose keys are the user's own names.
std::vector<std::string> keys_of(const toml::table& table);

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

  // The key's file, line and dotted name, or the table's line where the key is absent.
  std::string place(std::string_view key) const;
  [[noreturn]] void fail(std::string_view key, const std::string& cause, const std::string& remedy) const;

 private:
  template <class T>
  std::optional<T> exact(std::string_view key, const char* remedy) const;

  const toml::table* table_;
  const toml::node* in_file_;  // the table, or its parent if the file lacks it
  std::string name_;
};

}  // namespace motesmith
