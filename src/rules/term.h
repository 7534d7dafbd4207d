#pragma once

#include "graph/op.h"
#include "ops/rules/symbolic.h"
#include "rules/script.h"

namespace motesmith::rules {

enum class Type { number, truth, duration };

// A stage says what a value depends on, and so when it is computed.
enum class Stage {
  constant,
  sample,   // There is one value for each row of the window.
  window,   // The value depends on the window alone.
  stream,   // The value also depends on the model's outputs, or on earlier results.
  learned,  // The value is inside a network.
};

// A term is a part of a rule, translated to nodes.
struct Term {
  Value value;
  Type type = Type::number;
  Stage stage = Stage::constant;
  // A class's value is its probability, and this says whether it is the most probable one.
  Value most_probable;
  Extent extent;
};

// This is a mistake in a rule. Translation adds the rule's text to the message.
struct RuleError {
  Extent extent;
  std::string cause, remedy;
};

// This is thrown where the value of these params decides a graph's form, so that they must stay constants.
struct FixedParams {
  std::vector<std::string> names;
};

Term literal(double number, Type type = Type::number);
// Computes a value of the constant stage, unless it depends on a param that may still change.
Value folded(const Value& constant);
// Throws FixedParams if the value depends on such a param.
void require_fixed(const Value& constant);
double number_of(const Term& constant);
int whole_number(const Term& term, int least, int most);

// Each of these throws a RuleError if the term cannot be used in that way. A class is true while it is the
// most probable.
Term as_truth(Term term);
Term as_number(Term term);
// A Boolean counts as 0 or 1.
Term as_amount(Term term);
Term as_one_value(Term term);

// Where one value is needed, a channel stands for its latest sample.
Term latest(Term term);
// Repeats values along the leading axes of the largest term, so that all have its shape. With `keeps_last`,
// the last term is left for its op to repeat.
void broadcast(std::vector<Term>& terms, bool keeps_last = false);

// Applies an operator to terms that are of one stage, or are constants. With `is_fuzzy`, logic also takes
// numbers from 0 to 1.
Term arithmetic(const std::string& word, std::vector<Term> operands, bool is_fuzzy);

// Lists the built-in functions, none of which keeps state.
std::vector<std::string> function_names();
Term built_in(const Expression& call, std::vector<Term> arguments);

// Removes infinities, and NaNs, whose bits differ between processors.
Value finite(const Value& x);
Value one_minus(const Value& x);
// Decides from their probabilities which classes are true.
Value decided(const Value& probabilities, bool are_exclusive);

}  // namespace motesmith::rules
