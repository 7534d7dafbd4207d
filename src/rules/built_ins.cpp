#include <fmt/core.h>

#include <algorithm>

#include "graph/kernels.h"
#include "ops/rules/logic.h"
#include "rules/physics.h"
#include "rules/term.h"

namespace motesmith::rules {
namespace {

using Function = Value (*)(const Value& x);

const std::map<std::string, Function>& of_each_value() {
  static const std::map<std::string, Function> kFunctions{
      {"abs", ops::absolute},
      {"sqrt", ops::square_root},
      {"exp", ops::exponential},
      {"log", ops::logarithm},
      {"sigmoid", [](const Value& x) { return ops::logistic(x); }},
      {"tanh", ops::tanh},
      {"sin", [](const Value& x) { return ops::sine(x); }},
      {"cos", [](const Value& x) { return ops::sine(x, 1); }},
      {"relu", [](const Value& x) { return ops::add(x, ops::zeros({1}), true); }}};
  return kFunctions;
}

Value largest(const Value& x) { return ops::max_pool(x, {x->type.rows()}, {{x->type.rows()}}); }
Value smallest(const Value& x) { return ops::scaled(largest(ops::scaled(x, -1)), -1); }
Value total(const Value& x) { return ops::scaled(ops::mean(x), static_cast<float>(x->type.rows())); }
Value product(const Value& x) { return ops::exponential(total(ops::logarithm(x))); }
Value quartile(const Value& x, int index) { return ops::slice_rows(ops::quartiles(x), index, 1); }

// Each summary takes [values, rows], and gives a value for each row.
const std::map<std::string, Function>& summaries() {
  static const std::map<std::string, Function> kFunctions{
      {"sum", ops::sum_rows},
      {"mean", [](const Value& x) { return ops::mean(x); }},
      {"minimum", smallest},
      {"maximum", largest},
      {"peak_to_peak", [](const Value& x) { return ops::subtract(largest(x), smallest(x)); }},
      {"variance",
       [](const Value& x) {
         const Value deviations = ops::subtract(x, ops::mean(x));
         return ops::mean(ops::multiply(deviations, deviations));
       }},
      {"all", product},
      {"any", [](const Value& x) { return one_minus(product(one_minus(x))); }}};
  return kFunctions;
}

// These functions take only a channel. Most have no gradient.
const std::map<std::string, Function>& window_features() {
  static const std::map<std::string, Function> kFunctions{
      {"median", [](const Value& x) { return quartile(x, 1); }},
      {"iqr", [](const Value& x) { return ops::subtract(quartile(x, 2), quartile(x, 0)); }},
      {"mad", ops::mean_deviation},
      {"fourier", fourier_level},
      {"mean_change", ops::mean_change},
      {"energy", ops::energy},
      {"entropy", ops::entropy},
      {"zero_crossings", ops::zero_crossings},
      {"skew", [](const Value& x) { return ops::standard_moment(x, 3); }},
      {"kurtosis", [](const Value& x) { return ops::standard_moment(x, 4); }},
      {"fundamental", [](const Value& x) { return ops::fundamental(ops::spectrum(x)); }},
      {"centroid", [](const Value& x) { return ops::centroid(ops::spectrum(x)); }}};
  return kFunctions;
}

void expect_arguments(const Expression& call, size_t count) {
  if (call.operands.size() == count) return;
  const bool is_pair = call.word == "min" || call.word == "max";
  throw RuleError{
      call.extent, fmt::format("{} takes {} value{}", call.word, count, count == 1 ? "" : "s"),
      is_pair ? "For the least or the most of a channel, write minimum or maximum." : "Give it that many."};
}

Term summary(const Expression& call, Term x) {
  const bool is_logic = call.word == "all" || call.word == "any",
             is_feature = window_features().contains(call.word);
  x = is_logic && x.most_probable ? as_truth(x) : as_amount(x);
  const TensorType& type = x.value->type;
  if (x.stage != Stage::sample && (is_feature || (type.count() == 1 && x.stage != Stage::learned))) {
    throw RuleError{x.extent,
                    fmt::format("{} needs a channel{}", call.word, is_feature ? "" : ", or several values"),
                    "Give it one, as in mean(ax). To average over time, write: x smoothed 5s"};
  }
  const Value columns = ops::transpose(ops::reshape(x.value, {type.rows(), type.channels()}));
  const Stage stage = x.stage == Stage::sample ? Stage::window : x.stage;
  if (is_logic && x.type == Type::truth)
    return {ops::flatten((call.word == "all" ? smallest : largest)(columns)), Type::truth, stage};
  if (is_logic && x.stage != Stage::learned) as_truth(x);
  return {ops::flatten(is_feature ? window_features().at(call.word)(ops::clean(columns))
                                  : summaries().at(call.word)(columns)),
          Type::number, stage};
}

Value joined(const std::vector<Term>& terms, Term (*as)(Term)) {
  std::vector<Value> parts;
  parts.reserve(terms.size());
  for (const Term& term : terms) parts.push_back(ops::flatten(latest(as(term)).value));
  return ops::concat(parts);
}

Value path_of(const Expression& call, const std::vector<Term>& arguments) {
  expect_arguments(call, 4);
  const Value edges = as_truth(arguments[0]).value, ends = as_truth(arguments[1]).value;
  std::vector<int> joins(2 * static_cast<size_t>(edges->type.count()));
  for (size_t side = 0; side < 2; ++side) {
    const Term places = as_number(arguments[2 + side]);
    if (places.stage != Stage::constant || places.value->type.count() != edges->type.count())
      throw RuleError{
          places.extent, fmt::format("this must be {} constants, one for each edge", edges->type.count()),
          "Write path(edges, ends, join(0, 1), join(1, 2)), with a join for the two vertices of each edge."};
    require_fixed(places.value);
    for (size_t edge = 0; edge < joins.size() / 2; ++edge) {
      Term number = literal(places.value->data->values<float>()[edge]);
      number.extent = places.extent;
      joins[2 * edge + side] = whole_number(number, 0, ends->type.count() - 1);
    }
  }
  return ops::path(edges, ends, joins);
}

Value steps_of(const Expression& call, const std::vector<Term>& arguments) {
  expect_arguments(call, 3);
  const double cutoff = number_of(as_number(arguments[1]));
  if (arguments[0].stage != Stage::sample || !(cutoff > 0 && cutoff < 0.5))
    throw RuleError{call.extent,
                    "steps needs a channel, a cutoff below half of the sample rate, and a threshold",
                    "Write it as in: steps(magnitude(ax, ay, az), 0.05, 1)"};
  return step_mask(finite(as_number(arguments[0]).value), cutoff,
                   static_cast<float>(number_of(as_number(arguments[2]))));
}

}  // namespace

std::vector<std::string> function_names() {
  std::vector<std::string> names{"min", "max", "magnitude", "size", "join", "count", "path", "steps"};
  for (const auto* table : {&of_each_value(), &summaries(), &window_features()}) {
    for (const auto& [name, function] : *table) names.push_back(name);
  }
  return names;
}

Term built_in(const Expression& call, std::vector<Term> arguments) {
  const std::string& word = call.word;
  const bool has_samples = std::ranges::count(arguments, Stage::sample, &Term::stage) > 0;
  const Stage last = std::ranges::max(arguments, {}, &Term::stage).stage;
  const Stage stage = has_samples ? Stage::sample : last;
  const Stage of_latest = has_samples ? Stage::window : last;
  if (word == "join") {
    const bool all_truths = std::ranges::count(arguments, Type::truth, &Term::type) == std::ssize(arguments);
    const bool all_classes =
        arguments.size() > 1 && std::ranges::count(arguments, nullptr, &Term::most_probable) == 0;
    return {joined(arguments, as_amount), all_truths ? Type::truth : Type::number, of_latest,
            all_classes ? joined(arguments, as_truth) : nullptr};
  }
  if (word == "count") {
    const Value truths = joined(arguments, as_truth);
    return {ops::sum_rows(ops::reshape(truths, {truths->type.count(), 1})), Type::number, of_latest};
  }
  if (word == "steps") return {steps_of(call, arguments), Type::truth, Stage::sample};
  if (word == "path") return {path_of(call, arguments), Type::truth, of_latest};
  if (word == "magnitude" || word == "min" || word == "max") {
    if (word != "magnitude") expect_arguments(call, 2);
    for (Term& argument : arguments) argument = as_number(argument);
    broadcast(arguments);
    const Value &first = arguments[0].value, &final = arguments.back().value;
    if (word != "magnitude")
      return {ops::select(ops::compare(first, final, word == "min" ? MS_LESS : MS_GREATER), first, final),
              Type::number, stage};
    Value squares = ops::multiply(first, first);
    for (size_t i = 1; i < arguments.size(); ++i)
      squares = ops::add(squares, ops::multiply(arguments[i].value, arguments[i].value));
    return {ops::square_root(squares), Type::number, stage};
  }
  expect_arguments(call, 1);
  if (word == "size") return literal(arguments[0].value->type.channels());
  if (of_each_value().contains(word))
    return {of_each_value().at(word)(as_number(arguments[0]).value), Type::number, stage};
  return summary(call, arguments[0]);
}

}  // namespace motesmith::rules
