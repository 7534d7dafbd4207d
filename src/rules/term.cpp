#include "rules/term.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compile/interpreter.h"
#include "compile/params.h"
#include "graph/kernels.h"

namespace motesmith::rules {
namespace {

const char* name_of(Type type) {
  return std::array{"a number", "true or false", "a time"}[static_cast<int>(type)];
}

Value negated(const Value& x) { return ops::scaled(x, -1); }

Term logic(const std::string& word, std::vector<Term> operands, bool is_fuzzy) {
  Type type = Type::truth;
  for (Term& operand : operands) {
    const bool is_degree = is_fuzzy && operand.type == Type::number;
    if (is_degree) type = Type::number;
    if (!is_degree) operand = as_truth(operand);
  }
  const Value zero = ops::zeros({1});
  if (word == "not")
    return {
        type == Type::truth ? ops::compare(operands[0].value, zero, MS_EQUAL) : one_minus(operands[0].value),
        type};
  if (operands[0].value->type.count() < operands[1].value->type.count()) std::swap(operands[0], operands[1]);
  broadcast(operands, true);
  const Value &a = operands[0].value, &b = operands[1].value;
  if (word == "and") return {ops::multiply(a, b), type};
  const Value sum = ops::add(a, b);
  return {type == Type::truth ? ops::compare(sum, zero, MS_GREATER) : ops::subtract(sum, ops::multiply(a, b)),
          type};
}

Term choice(std::vector<Term> operands) {
  operands[0] = as_truth(operands[0]);
  const bool gives_truth = operands[1].type == Type::truth || operands[2].type == Type::truth;
  for (size_t i = 1; i < 3; ++i) operands[i] = gives_truth ? as_truth(operands[i]) : as_number(operands[i]);
  broadcast(operands);
  return {ops::select(operands[0].value, operands[1].value, operands[2].value), operands[1].type};
}

Term comparison(int relation, std::vector<Term> operands) {
  const bool of_truths =
      operands[0].type == Type::truth && (relation == MS_EQUAL || relation == (MS_LESS | MS_GREATER));
  for (Term& operand : operands) operand = of_truths ? as_truth(operand) : as_number(operand);
  broadcast(operands, true);
  return {ops::compare(operands[0].value, operands[1].value, relation), Type::truth};
}

// Times may be added to times, and scaled by constants.
Type result_type(const std::string& word, std::vector<Term>& operands) {
  const auto times = std::ranges::count(operands, Type::duration, &Term::type);
  const bool is_time =
      std::ranges::count(operands, Stage::constant, &Term::stage) == 2 &&
      (word == "+" || word == "-" ? times == 2
                                  : times == 1 && (word == "*" || operands[0].type == Type::duration));
  for (Term& operand : operands) {
    if (!is_time || operand.type != Type::duration) operand = as_number(operand);
  }
  return is_time ? Type::duration : Type::number;
}

}  // namespace

Term literal(double number, Type type) {
  return {ops::constant(Tensor::of<float>({static_cast<float>(number)})), type};
}

Value folded(const Value& constant) {
  return params_in(Graph{{}, {constant}}).empty() ? ops::constant(evaluated(constant)) : constant;
}

void require_fixed(const Value& constant) {
  std::vector<std::string> names;
  for (const ProgramParam& param : params_in(Graph{{}, {constant}})) names.push_back(param.name);
  if (!names.empty()) throw FixedParams{names};
}

double number_of(const Term& constant) {
  if (constant.stage != Stage::constant)
    throw RuleError{constant.extent, "this must be a constant", "Write a number, or a param."};
  require_fixed(constant.value);
  return as_one_value(constant).value->data->values<float>()[0];
}

int whole_number(const Term& term, int least, int most) {
  const double number = number_of(as_number(term));
  if (number == std::floor(number) && number >= least && number <= most) return static_cast<int>(number);
  throw RuleError{term.extent, fmt::format("this is {:g}", number),
                  fmt::format("Use a whole number from {} to {}.", least, most)};
}

Term as_truth(Term term) {
  if (term.most_probable) return {term.most_probable, Type::truth, term.stage, nullptr, term.extent};
  if (term.type == Type::truth) return term;
  throw RuleError{term.extent, fmt::format("this is {}, where true or false is needed", name_of(term.type)),
                  "Compare it with something, as in x > 0.5."};
}

Term as_number(Term term) {
  if (term.type == Type::number) return term;
  throw RuleError{term.extent, fmt::format("this is {}, where a number is needed", name_of(term.type)),
                  term.type == Type::truth
                      ? "Write (if ... then 1 else 0)."
                      : "A time belongs after for, within, in last, debounced or smoothed."};
}

Term as_amount(Term term) { return term.type == Type::truth ? term : as_number(std::move(term)); }

Term as_one_value(Term term) {
  term = latest(std::move(term));
  if (term.value->type.count() == 1) return term;
  throw RuleError{term.extent,
                  fmt::format("this has {} values, where one is needed", term.value->type.count()),
                  "Pick one, as in x[0], or take their mean, minimum or maximum."};
}

Term latest(Term term) {
  if (term.stage != Stage::sample) return term;
  // The sample is copied, so that the whole channel need not be kept.
  term.value = ops::rearrange(term.value, {1}, {1}, term.value->type.count() - 1);
  term.stage = Stage::window;
  return term;
}

void broadcast(std::vector<Term>& terms, bool keeps_last) {
  const auto size = [](const Term& term) {
    return std::pair(term.value->type.count(), term.value->type.shape.size());
  };
  const TensorType largest = std::ranges::max(terms, {}, size).value->type;
  for (Term& term : terms) {
    const TensorType type = term.value->type;
    if (type.shape != Shape{1} && type != largest && type.shape != Shape{largest.channels()}) {
      throw RuleError{term.extent,
                      fmt::format("this has {} values, and the other side {}", fmt::join(type.shape, " x "),
                                  fmt::join(largest.shape, " x ")),
                      "Give both one size, or one of them the size of the other's rows."};
    }
    if (type == largest || (keeps_last && &term == &terms.back())) continue;
    term.value = ops::reshape(ops::repeat_rows(term.value, largest.count() / type.count()), largest.shape);
  }
}

Term arithmetic(const std::string& word, std::vector<Term> operands, bool is_fuzzy) {
  static const std::map<std::string, int> kRelations{
      {"<", MS_LESS},    {"<=", MS_LESS | MS_EQUAL},    {"==", MS_EQUAL},
      {">", MS_GREATER}, {">=", MS_GREATER | MS_EQUAL}, {"!=", MS_LESS | MS_GREATER}};
  if (word == "not" || word == "and" || word == "or") return logic(word, std::move(operands), is_fuzzy);
  if (word == "if") return choice(std::move(operands));
  if (word == "negate") return {negated(as_number(operands[0]).value)};
  if (kRelations.contains(word)) return comparison(kRelations.at(word), std::move(operands));
  const Type type = result_type(word, operands);
  if (word != "/" && operands[0].value->type.count() < operands[1].value->type.count()) {
    std::swap(operands[0], operands[1]);
    if (word == "-") return {negated(arithmetic(word, std::move(operands), is_fuzzy).value), type};
  }
  broadcast(operands, true);
  const Value &a = operands[0].value, &b = operands[1].value;
  return {word == "+"   ? ops::add(a, b)
          : word == "-" ? ops::subtract(a, b)
          : word == "*" ? ops::multiply(a, b)
                        : ops::divide(a, b),
          type};
}

Value finite(const Value& x) {
  return ops::reshape(ops::clean(ops::reshape(x, {1, x->type.count()})), x->type.shape);
}

Value decided(const Value& probabilities, bool are_exclusive) {
  return are_exclusive ? ops::one_hot(probabilities)
                       : ops::compare(probabilities, literal(0.5).value, MS_GREATER);
}

Value one_minus(const Value& x) { return ops::add(negated(x), literal(1).value); }

}  // namespace motesmith::rules
