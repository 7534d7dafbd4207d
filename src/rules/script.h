#pragma once

#include <optional>
#include <string>
#include <vector>

// These types hold the rule language as it is written. docs/rules.md is its reference.
namespace motesmith::rules {

inline constexpr size_t kMostBytes = 64 * 1024;
inline constexpr int kMostNesting = 32, kMostOperations = 1000;

// With a Kalman filter, a condition of this name says when the velocity is zero.
inline constexpr const char* kAtRest = "at_rest";

struct Source {
  std::string name, text;
  int first_line = 1;  // The text starts at this line of the named file.
  // A piece is text from another place, which was appended at the offset `first`.
  struct Piece {
    size_t first;
    std::string name;
    int first_line;
  };
  std::vector<Piece> pieces;
};

// An extent is a range of bytes in the text.
struct Extent {
  size_t first = 0, end = 0;
};

struct Expression {
  enum class Form { number, duration, truth, name, hole, operation, call };

  Form form = Form::number;
  std::string word;   // This is the name, the operator or the function.
  double number = 0;  // A duration is in seconds.
  std::vector<Expression> operands;
  Extent extent;
};

using Form = Expression::Form;

struct Statement {
  enum class Kind { definition, output, feature, param, layer, weight, state, next, measure };

  Kind kind = Kind::definition;
  std::string name;  // An equation's name starts with its keyword, as in "next east".
  Extent extent, name_extent;
  std::optional<Expression> value;  // A param may have no value. A layer's value is what it returns.
  // These are a param's bounds, or a weight's sizes.
  std::vector<Expression> bounds;
  std::optional<Expression> spread;  // Only a weight has a spread.
  std::vector<std::string> arguments;
  std::vector<Statement> body;

  // Returns the name of the state or the measured value that an equation defines.
  std::string subject() const { return name.substr(name.find(' ') + 1); }
};

struct Script {
  Source source;
  std::vector<Statement> statements;

  std::string text_of(Extent extent) const {
    return source.text.substr(extent.first, extent.end - extent.first);
  }
  // Returns null if no statement has this name.
  const Statement* find(const std::string& name) const;
  std::vector<std::string> names_of(Statement::Kind kind) const;
};

// Throws an InputError at the line and column of the first mistake.
Script parse(Source source);
// Returns the script with further statements that are written in another place.
Script with_more(const Script& script, const Source& more);
// Returns the script with one more definition, whose value is written in another place.
Script with_definition(const Script& script, const std::string& name, const Source& value);

[[noreturn]] void fail_at(const Source& source, size_t offset, const std::string& cause,
                          const std::string& remedy);

// Returns a class's or a channel's name as a rule must write it, which is in quotes unless it is a plain
// word.
std::string written(const std::string& name);
// Returns a name with an underscore for each byte that a C identifier cannot hold.
std::string c_name(std::string name);
// Names a rule about one of the labels. The name is the prefix and the label, or the label's number if the
// label is not a plain word.
std::string name_for(const std::string& prefix, const std::vector<std::string>& labels, size_t index);

}  // namespace motesmith::rules
