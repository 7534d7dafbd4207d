#include "rules/script.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace motesmith::rules {

const Statement* Script::find(const std::string& name) const {
  const auto found = std::ranges::find(statements, name, &Statement::name);
  return found == statements.end() ? nullptr : &*found;
}

std::vector<std::string> Script::names_of(Statement::Kind kind) const {
  std::vector<std::string> names;
  for (const Statement& statement : statements) {
    if (statement.kind == kind) names.push_back(statement.name);
  }
  return names;
}

std::string name_for(const std::string& prefix, const std::vector<std::string>& labels, size_t index) {
  const std::string name = prefix + labels[index];
  const bool is_alone = std::ranges::count(labels, lower_case(labels[index]), lower_case) == 1;
  return written(name) == name && is_alone ? name : fmt::format("{}class{}", prefix, index);
}

void fail_at(const Source& source, size_t offset, const std::string& cause, const std::string& remedy) {
  constexpr size_t kLongestShown = 200;
  Source::Piece piece{0, source.name, source.first_line};
  for (const Source::Piece& later : source.pieces) {
    if (later.first <= offset) piece = later;
  }
  const std::string_view text = std::string_view(source.text).substr(piece.first),
                         before = text.substr(0, offset - piece.first);
  const size_t start = before.rfind('\n') + 1;
  const auto column = std::ranges::count_if(before.substr(start), [](char c) { return (c & 0xC0) != 0x80; });
  std::string line(text.substr(start, text.find_first_of("\r\n", start) - start));
  std::ranges::replace_if(
      line, [](unsigned char c) { return c < ' '; }, ' ');
  const std::string excerpt =
      line.size() > kLongestShown ? "" : line + "\n  " + std::string(column, ' ') + "^\n  ";
  throw InputError(
      fmt::format("{}:{}:{}", piece.name, piece.first_line + std::ranges::count(before, '\n'), column + 1),
      cause, excerpt + remedy);
}

}  // namespace motesmith::rules
