#pragma once

#include "graph/op.h"
#include "ops/rules/symbolic.h"
#include "rules/script.h"

namespace motesmith::rules {

enum class Type { number, truth, duration };

// What a value depends on, and so when it is computed.
enum class Stage {
  constant,
  sample,   // one for each row of the window
  window,   // from the window alone
  stream,   // also from the model's outputs, or from earlier results
  learned,  // inside a network
};

// A part of a rule, as nodes.
struct Term {
  Value value;
  Type type = Type::number;
  Stage stage = Stage::constant;
  Value most_probable;  // of a class, whose value is its probability
  Extent extent;
};

// A mistake in a rule. Translation adds the text around it.
struct RuleError {
  Extent extent;
  std::string cause, remedy;
};

Term literal(double number, Type type = Type::number);
double number_of(const Term& constant);
int whole_number(const Term& term, int least, int most);

// Each of these throws a Fault if the term cannot be used so. A class is true while it is the most probable.
Term as_truth(Term term);
Term as_number(Term term);
// A truth counts as 0 or 1.
Term as_amount(Term term);
Term as_one_value(Term term);

// A channel, wherever one value is needed, is its latest sample.
Term latest(Term term);
// Repeats values along the leading axes of the largest, so that all have its shape. With `keeps_last`, the
// last is left for its op to repeat.
void broadcast(std::vector<Term>& terms, bool keeps_last = false);

// On terms of one stage, or constants. With `is_fuzzy`, logic also takes numbers from 0 to 1.
Term arithmetic(const std::string& word, std::vector<Term> operands, bool is_fuzzy);

// Functions that keep no state.
std::vector<std::string> function_names();
Term built_in(const Expression& call, std::vector<Term> arguments);

// No NaN, whose bits differ between processors, and nothing infinite.
Value finite(const Value& x);
Value one_minus(const Value& x);
// Which classes are true, by their probabilities.
Value decided(const Value& probabilities, bool are_exclusive);

}  // namespace motesmith::rules
