#include "graph/kernels.h"
#include "rules/translation.h"

// A margin says how far a condition is from changing. It is the lesser of two margins for `and`, and the
// greater for `or`.
namespace motesmith::rules {

std::string Translation::define_margin(const std::string& condition) {
  std::string name = condition + " margin";
  if (!defined_.contains(name)) defined_[name] = margin(*script_.find(condition)->value);
  return name;
}

Term Translation::margin(const Expression& expression) {
  // These parts were counted when the condition was defined.
  operations_ = operands_ = 0;
  const Term whole = term(expression);
  const auto in_stream_as = [](const Value& value) { return Term{value, Type::number, Stage::stream}; };
  const auto about_a_half = [&](const Value& x, float size) {
    return in_stream_as(ops::scaled(ops::subtract(x, literal(0.5).value), 2 * size));
  };
  if (whole.stage != Stage::stream) return about_a_half(in_stream(whole).value, kFixedMargin);
  if (whole.most_probable) return about_a_half(whole.value, 0.5F);
  const std::string& word = expression.word;
  if (expression.form == Form::name) return defined_.at(define_margin(word));

  const auto of_margins = [&](const char* function) {
    std::vector<Term> margins;
    for (const Expression& operand : expression.operands) margins.push_back(margin(operand));
    return built_in({Form::call, function, 0, expression.operands}, margins);
  };
  if (word == "not") return in_stream_as(ops::scaled(margin(expression.operands[0]).value, -1));
  if (word == "and" || word == "or") return of_margins(word == "and" ? "min" : "max");
  if (word == "all" || word == "any") return of_margins(word == "all" ? "minimum" : "maximum");
  if (word.find_first_of("<>=") == std::string::npos) return about_a_half(whole.value, 1);

  std::vector<Term> sides{term(expression.operands[0]), term(expression.operands[1])};
  if (sides[0].type == Type::truth) return about_a_half(whole.value, 1);
  unify(sides);
  const Value gap = arithmetic("-", sides, false).value;
  const Value size = word == "==" || word == "!=" ? ops::absolute(gap) : gap;
  return in_stream_as(word == "==" || word.starts_with('<') ? ops::scaled(size, -1) : size);
}

}  // namespace motesmith::rules
