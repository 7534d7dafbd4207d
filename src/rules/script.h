#pragma once

#include <optional>
#include <string>
#include <vector>

// The rule language as it is written. docs/rules.md is its reference.
namespace motesmith::rules {

inline constexpr size_t kMostBytes = 64 * 1024;
inline constexpr int kMostNesting = 32, kMostOperations = 1000;

// Beside a filter, the condition under which the velocity is zero.
inline constexpr const char* kAtRest = "at_rest";

struct Source {
  std::string name, text;
  int first_line = 1;  // within the file of that name
  // Text from other places, which was added at these offsets.
  struct Piece {
    size_t first;
    std::string name;
    int first_line;
  };
  std::vector<Piece> pieces;
};

// Bytes of the text.
struct Extent {
  size_t first = 0, end = 0;
};

struct Expression {
  enum class Form { number, duration, truth, name, hole, operation, call };

  Form form = Form::number;
  std::string word;   // the name, the operator or the function
  double number = 0;  // in seconds for a duration
  std::vector<Expression> operands;
  Extent extent;
};

using Form = Expression::Form;

struct Statement {
  enum class Kind { definition, output, feature, param, layer, weight, state, next, measure };

  Kind kind = Kind::definition;
  std::string name;  // an equation's starts with its word, as in "next east"
  Extent extent, name_extent;
  std::optional<Expression> value;  // a param may have none; a layer's is what it returns
  // A param's bounds, or a weight's sizes.
  std::vector<Expression> bounds;
  std::optional<Expression> spread;  // of a weight
  std::vector<std::string> arguments;
  std::vector<Statement> body;

  // Of an equation: the state, or the value of a fix.
  std::string subject() const { return name.substr(name.find(' ') + 1); }
};

struct Script {
  Source source;
  std::vector<Statement> statements;

  std::string text_of(Extent extent) const {
    return source.text.substr(extent.first, extent.end - extent.first);
  }
  // Null if there is none.
  const Statement* find(const std::string& name) const;
  std::vector<std::string> names_of(Statement::Kind kind) const;
};

// Throws an InputError at the line and column of the first fault.
Script parse(Source source);
// With statements that are written elsewhere.
Script with_more(const Script& script, const Source& more);
// With one more definition, whose value is written elsewhere.
Script with_definition(const Script& script, const std::string& name, const Source& value);

[[noreturn]] void fail_at(const Source& source, size_t offset, const std::string& cause,
                          const std::string& remedy);

// A class or a channel as a rule must write it: in quotes, unless it is a plain word.
std::string written(const std::string& name);
// For a rule about one of the labels: the prefix, and then the label, or its number if it is no plain word.
std::string name_for(const std::string& prefix, const std::vector<std::string>& labels, size_t index);

}  // namespace motesmith::rules
