#include <fmt/core.h>

#include <cmath>

#include "compile/interpreter.h"
#include "compile/params.h"
#include "graph/kernels.h"
#include "rules/translation.h"

namespace motesmith::rules {
namespace {

// Returns the room that the operator `times` needs. A param may later be set to the top of its range.
int most_times(const Term& count) {
  const std::optional<ProgramParam> param = param_of(count.value);
  if (param && param->unit == ProgramParam::Unit::count) return static_cast<int>(param->most);
  return whole_number(count, 1, kMostTimes);
}

}  // namespace

double Translation::seconds(const Term& duration) const {
  const auto value = [&] { return duration.value->data ? *duration.value->data : evaluated(duration.value); };
  const double seconds = duration.type == Type::duration ? from_bytes<float>(value().bytes).at(0) : 0;
  if (seconds <= 0)
    throw RuleError{duration.extent, "a time above zero is needed here",
                    "Give it a unit: 500ms, 10s, 2min or 1h."};
  if (vocabulary_.period_s == 0)
    throw RuleError{duration.extent, "the data has no sample rate, so rules cannot measure time",
                    "Set data.rate_hz."};
  return seconds;
}

Value Translation::ticks(const Term& duration) const {
  const double count = std::round(seconds(duration) / vocabulary_.period_s);
  if (count <= ops::kMostTicks)
    return folded(ops::ticks(duration.value, static_cast<float>(vocabulary_.period_s)));
  throw RuleError{duration.extent, "this time is too long",
                  fmt::format("At this stride, the most is {:.3g} hours.",
                              ops::kMostTicks * vocabulary_.period_s / 3600)};
}

// The digits come first, so that no two rules' names can collide.
std::string Translation::new_state_name() { return fmt::format("rule{}_{}", ++states_, c_name(current_)); }

Term Translation::timed(const Expression& expression, std::vector<Term> operands) {
  const std::string& word = expression.word;
  if (expression.form == Expression::Form::call && operands.size() != 1)
    throw RuleError{expression.extent, word + " takes 1 value", "Give it that many."};
  const auto truth = [&](size_t i) { return in_stream(as_one_value(as_truth(operands[i]))).value; };
  const auto answer = [](const Value& state, Type type = Type::truth) {
    return Term{ops::slice_rows(state, 0, 1), type, Stage::stream};
  };
  const std::string name = new_state_name();
  if (word == "total")
    return answer(ops::total(name, finite(in_stream(as_one_value(as_amount(operands[0]))).value)),
                  Type::number);
  if (word == "smoothed" || word == "previous") {
    const Term x = in_stream(as_one_value(as_amount(operands[0])));
    if (word == "smoothed") {
      seconds(operands[1]);  // This checks the time.
      const Value share =
          folded(ops::smoothing_share(operands[1].value, static_cast<float>(vocabulary_.period_s)));
      return answer(ops::smoothed(name, finite(x.value), share), Type::number);
    }
    Term before = answer(ops::previous(name, x.value), x.type);
    if (x.most_probable)
      before.most_probable = answer(ops::previous(new_state_name(), x.most_probable)).value;
    return before;
  }
  const Value x = truth(0);
  if (word == "started" || word == "ended")
    return answer(
        ops::compare(x, answer(ops::previous(name, x)).value, word == "started" ? MS_GREATER : MS_LESS));
  if (word == "for") return answer(ops::held_for(name, x, ticks(operands[1])));
  if (word == "in") return answer(ops::in_last(name, x, ticks(operands[1])));
  if (word == "debounced") return answer(ops::debounced(name, x, ticks(operands[1])));
  const Value span = ticks(operands[2]);
  if (word == "times")
    return answer(ops::times_within(name, x, most_times(operands[1]), operands[1].value, span));
  const Value other = truth(1), breaker = operands.size() > 3 ? truth(3) : ops::zeros({1});
  return answer(word == "followed" ? ops::in_order(name, x, other, breaker, span, true)
                                   : ops::in_order(name, other, x, breaker, span, false));
}

}  // namespace motesmith::rules
