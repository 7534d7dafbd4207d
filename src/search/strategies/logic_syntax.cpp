#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "base/error.h"
#include "base/text.h"
#include "search/strategies/logic_program.h"

namespace motesmith {
namespace {

constexpr size_t kMostClauses = 1000;

class ClauseReader {
 public:
  explicit ClauseReader(const TextFile& file) : name_(file.name), rest_(file.text) { takes("\xEF\xBB\xBF"); }

  std::vector<Clause> clauses() {
    std::vector<Clause> all;
    for (skip_space(); !rest_.empty(); skip_space()) {
      if (all.size() == kMostClauses) fail(fmt::format("more than {} clauses", kMostClauses), "Remove some.");
      all.push_back(clause());
    }
    return all;
  }

 private:
  Clause clause() {
    Clause read{.place = place()};
    if (const std::optional<std::string> chance = number()) {
      std::from_chars(chance->data(), chance->data() + chance->size(), read.chance);
      if (!(read.chance >= 0 && read.chance <= 1))
        fail(*chance + " is not a chance", "Write one from 0 to 1.");
      expect("::");
    }
    read.head = atom();
    for (bool more = takes(":-"); more; more = takes(",")) {
      const bool is_negated = takes("\\+");
      read.body.push_back({atom(), is_negated});
    }
    expect(".");
    return read;
  }

  Atom atom() {
    Atom read{word()};
    for (bool more = takes("("); more; more = takes(",")) read.arguments.push_back(argument());
    if (!read.arguments.empty()) expect(")");
    return read;
  }

  std::string argument() {
    if (std::optional<std::string> digits = number()) return *digits;
    for (const char* quote : {"\"", "'"}) {
      if (!takes(quote)) continue;
      std::string text = take(rest_.find_first_of(std::string(quote) + "\n"));
      if (!rest_.starts_with(quote)) fail("the text does not end on its line", "Close its quotes.");
      take(1);
      return text;
    }
    return word();
  }

  std::string word() {
    skip_space();
    const auto is_part = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    std::string text = take(std::ranges::find_if_not(rest_, is_part) - rest_.begin());
    if (text.empty()) fail("a name is missing", "Write a clause as 0.5::head(word) :- first, \\+ second.");
    if (std::islower(static_cast<unsigned char>(text[0])) == 0)
      fail(text + " would be a variable, which these rules lack",
           "Start a name with a small letter, or quote it.");
    return text;
  }

  std::optional<std::string> number() {
    skip_space();
    if (rest_.empty() || (std::isdigit(static_cast<unsigned char>(rest_[0])) == 0 && rest_[0] != '-'))
      return std::nullopt;
    double value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error != std::errc()) fail("not a number", "Write one such as 0.25.");
    return take(end - rest_.data());
  }

  // Missing punctuation is reported on the line where it belongs, and not at the next token.
  void expect(std::string_view mark) {
    const std::string where = mark == "." || mark == ")" ? fmt::format("{}:{}", name_, last_line_) : place();
    if (!takes(mark)) throw InputError(where, fmt::format("\"{}\" is missing", mark), "Add it.");
  }

  bool takes(std::string_view mark) {
    skip_space();
    return rest_.starts_with(mark) && !take(mark.size()).empty();
  }

  std::string take(size_t count) {
    std::string text(rest_.substr(0, count));
    rest_.remove_prefix(text.size());
    last_line_ = line_;
    return text;
  }

  void skip_space() {
    for (bool in_comment = false; !rest_.empty(); rest_.remove_prefix(1)) {
      const bool ends_line = rest_[0] == '\n' || (rest_[0] == '\r' && !rest_.starts_with("\r\n"));
      in_comment = !ends_line && (in_comment || rest_[0] == '%');
      if (!in_comment && std::isspace(static_cast<unsigned char>(rest_[0])) == 0) return;
      line_ += ends_line ? 1 : 0;
    }
  }

  std::string place() const { return fmt::format("{}:{}", name_, line_); }
  [[noreturn]] void fail(const std::string& cause, const std::string& remedy) const {
    throw InputError(place(), cause, remedy);
  }

  std::string name_;
  std::string_view rest_;
  int line_ = 1, last_line_ = 1;
};

}  // namespace

std::string Atom::text() const {
  return arguments.empty() ? name : fmt::format("{}({})", name, join(arguments));
}

std::vector<Clause> parse_clauses(const TextFile& file) { return ClauseReader(file).clauses(); }

}  // namespace motesmith
