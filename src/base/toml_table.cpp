#include "base/toml_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include <sstream>
#include "base/error.h"
#include "base/input_limits.h"
#include "base/text.h"
#include "base/units.h"

namespace motesmith {
namespace {

constexpr const char* kTomlSizeRemedy = "Check that this is the TOML file, and not the data.";

std::string dotted(const std::string& table, std::string_view key) {
  return table.empty() ? std::string(key) : fmt::format("{}.{}", table, key);
}

}  // namespace

std::string read_toml_text(const std::string& path) {
  return read_within(path, kMostTomlBytes, kTomlSizeRemedy);
}

toml::table parse_toml(std::string_view text, const std::string& path) {
  if (std::ssize(text) > kMostTomlBytes)
    throw InputError(path, "the file is over " + format_bytes(kMostTomlBytes), kTomlSizeRemedy);
  check_nesting(toml_nesting(text), path, "Check its brackets, its quotes and its dotted keys.");
  try {
    return toml::parse(text, path);
  } catch (const toml::parse_error& error) {
    throw InputError(fmt::format("{}:{}", path, error.source().begin.line), std::string(error.description()),
                     "Correct the TOML syntax. Text, such as \"16KiB\", goes in straight double quotes.");
  }
}

std::string place_of(const toml::node& node) {
  const toml::source_region& source = node.source();
  return fmt::format("{}:{}", source.path ? *source.path : "", source.begin.line);
}

int first_line_of(const toml::node& text) {
  const toml::source_region& lines = text.source();
  return static_cast<int>(std::max<int64_t>(
      lines.begin.line, lines.end.line - std::ranges::count(text.as_string()->get(), '\n')));
}

std::vector<std::string> keys_of(const toml::table& table) {
  std::vector<std::string> keys;
  for (const auto& [key, value] : table) keys.emplace_back(key.str());
  return keys;
}

std::string to_toml_string(const std::string& text) {
  std::ostringstream out;
  out << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
  return out.str();
}

std::string to_toml_list(std::vector<std::string> texts) {
  std::ranges::transform(texts, texts.begin(), to_toml_string);
  return fmt::format("[{}]", join(texts));
}

TomlTable::TomlTable(const toml::table& table, std::string name, const std::vector<std::string>& known)
    : table_(&table), in_file_(&table), name_(std::move(name)) {
  const std::set<std::string_view> allowed(known.begin(), known.end());
  for (const auto& [key, value] : table) {
    if (!allowed.contains(key.str())) {
      fail(key.str(), "unknown key", suggest(key.str(), known));
    }
  }
}

TomlTable TomlTable::table(std::string_view key, const std::vector<std::string>& known) const {
  static const toml::table empty;
  const toml::node* node = find(key);
  if (node && !node->is_table()) {
    fail(key, "not a table", fmt::format("Start it with a line [{}].", dotted(name_, key)));
  }
  TomlTable child(node ? *node->as_table() : empty, dotted(name_, key), known);
  if (!node) child.in_file_ = in_file_;
  return child;
}

template <class T>
std::optional<T> TomlTable::exact(std::string_view key, const char* remedy) const {
  const toml::node* node = find(key);
  if (!node) return std::nullopt;
  if (!node->is<T>()) fail(key, "the value has the wrong type", remedy);
  return node->value_exact<T>();
}

std::optional<std::string> TomlTable::text(std::string_view key) const {
  return exact<std::string>(key, "Write text in double quotes.");
}

std::optional<bool> TomlTable::flag(std::string_view key) const {
  return exact<bool>(key, "Write true or false, without quotes.");
}

std::optional<int64_t> TomlTable::integer(std::string_view key, int64_t low, int64_t high) const {
  const auto value = exact<int64_t>(key, "Write a whole number, without quotes.");
  if (value && (*value < low || *value > high)) {
    fail(key, fmt::format("{} is out of range", *value), fmt::format("Use {} to {}.", low, high));
  }
  return value;
}

std::optional<double> TomlTable::number(std::string_view key) const {
  const toml::node* node = find(key);
  if (!node) return std::nullopt;
  const double value = node->is_integer() ? static_cast<double>(node->as_integer()->get())
                                          : node->value_exact<double>().value_or(NAN);
  if (!std::isfinite(value)) fail(key, "not a finite number", "Write one, without quotes.");
  return value;
}

std::optional<double> TomlTable::positive(std::string_view key) const {
  const toml::node* node = find(key);
  if (!node) return std::nullopt;
  const double value = node->is_number() ? node->value_or(0.0) : 0;
  if (!std::isfinite(value) || value <= 0) fail(key, "not a positive number", "Write one, without quotes.");
  return value;
}

std::optional<std::string> TomlTable::one_of(std::string_view key,
                                             const std::vector<std::string>& choices) const {
  auto value = text(key);
  if (value && std::ranges::find(choices, *value) == choices.end()) {
    fail(key, fmt::format("unknown value \"{}\"", *value), suggest(*value, choices));
  }
  return value;
}

std::optional<std::vector<std::string>> TomlTable::texts(std::string_view key) const {
  const toml::node* node = find(key);
  if (!node) return std::nullopt;
  const std::string remedy = R"(Write a list such as ["a", "b"].)";
  if (!node->is_array()) fail(key, "not a list", remedy);
  std::vector<std::string> values;
  for (const toml::node& item : *node->as_array()) {
    if (!item.is_string() && !item.is_integer()) fail(key, "an item is not text", remedy);
    values.push_back(item.is_string() ? item.as_string()->get() : std::to_string(item.as_integer()->get()));
  }
  return values;
}

std::optional<int64_t> TomlTable::bytes(std::string_view key) const {
  const toml::node* node = find(key);
  if (!node) return std::nullopt;
  return parse_bytes(node->is_integer() ? std::to_string(node->as_integer()->get()) : *text(key), place(key));
}

std::optional<double> TomlTable::seconds(std::string_view key) const {
  const auto value = exact<std::string>(key, "Write a duration in double quotes, such as \"2s\".");
  if (!value) return std::nullopt;
  return parse_seconds(*value, place(key));
}

std::string TomlTable::place(std::string_view key) const {
  const toml::node* node = find(key);
  return fmt::format("{}: {}", place_of(node ? *node : *in_file_), dotted(name_, key));
}

void TomlTable::fail(std::string_view key, const std::string& cause, const std::string& remedy) const {
  throw InputError(place(key), cause, remedy);
}

}  // namespace motesmith
