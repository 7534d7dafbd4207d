#include "models/backbone.h"
#include "models/fuzzy_rules.h"
#include "ops/rules/symbolic.h"

namespace motesmith {
namespace {

constexpr const char* kFuzzyNetwork = R"(
layer fuzzy(x, clauses, classes) {
  degree = fuzzy_or(fuzzy_and(fuzzy_not(fuzzy_above(x)), clauses), classes)
  return log(degree + 0.01)
})";

// Each class's degree of truth is trained toward 1 for that class and 0 for the others. A softmax would fix
// only their ratios.
Graph degree_loss(const Graph& network) {
  const Value &log_degrees = network.outputs[0], target = ops::input("target", log_degrees->type);
  const Value others = ops::scaled(ops::subtract(target, total_of(target)), -1);
  const Value doubts =
      ops::add(ops::scaled(ops::exponential(log_degrees), -1), ops::constant(Tensor::of<float>({1.02F})));
  const Value likelihood =
      ops::add(ops::multiply(target, log_degrees), ops::multiply(others, ops::logarithm(doubts)));
  return {{network.inputs[0], target}, {ops::scaled(total_of(likelihood), -1)}};
}

// Each class gets an OR of ANDs of thresholds.
Value build_fuzzy(const Value& x, const Point& point, Layers& layers) {
  rules::Translation network(rules::parse({"the fuzzy model", kFuzzyNetwork}), {});
  layers.model().loss = degree_loss;
  layers.model().read_out = fuzzy_rules;
  return layers.symbolic(network, "fuzzy", x, {integer_at(point, "model.clauses"), layers.output_count()});
}

}  // namespace

extern const Backbone kFuzzy{"fuzzy",
                             [](Medium) {
                               return std::vector{counted("model.clauses", {8, 12, 16, 24, 32}, 16, 1, 256)};
                             },
                             build_fuzzy,
                             {}};

}  // namespace motesmith
