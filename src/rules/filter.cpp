#include "rules/filter.h"

#include "compile/interpreter.h"
#include "compile/passes/layer_values.h"
#include "graph/kernels.h"
#include "ops/differentiate.h"

namespace motesmith::rules {
namespace {

// A stated accuracy counts as at most this many times better or worse than the usual one.
constexpr float kMostSpread = 30;

Value rows_since() { return ops::variable("rows_since", floats({1})); }

bool is_number(const Value& value, float number) {
  return value->data && value->type == floats({1}) && value->data->values<float>()[0] == number;
}

// Neighbouring constants are merged, so that one copy serves them all.
Value joined_parts(const std::vector<Value>& parts) {
  std::vector<Value> fewer;
  for (const Value& part : parts) {
    if (fewer.empty() || !part->data || !fewer.back()->data) {
      fewer.push_back(part);
      continue;
    }
    std::vector<float> values = from_bytes<float>(fewer.back()->data->bytes);
    std::ranges::copy(part->data->values<float>(), std::back_inserter(values));
    fewer.back() = ops::constant(Tensor::of(values));
  }
  return ops::concat(fewer);
}

// Simplifies a node, because derivatives and noises at zero leave many products with 0 and 1.
Value simplified(const Value& old, std::vector<Value> inputs) {
  if (is_op(old, ops::kQuoted)) return inputs[0];
  Value node = with_inputs(old, std::move(inputs));
  const std::vector<Value>& in = node->inputs;
  if (in.empty()) return node;
  if (is_op(node, ops::kConcat) && node->type.shape.size() == 1) return joined_parts(in);
  if (std::ranges::all_of(in, [](const Value& input) { return input->data != nullptr; }))
    return ops::constant(evaluated(node));
  const bool is_product = is_op(node, ops::kMultiply),
             is_sum = is_op(node, ops::kAdd) && node->integer("relu") == 0;
  for (size_t side = 0; side < 2 && (is_product || is_sum) && node->type == floats({1}); ++side) {
    if (is_number(in[side], is_product ? 1 : 0)) return in[1 - side];
    if (is_number(in[side], 0)) return in[side];
  }
  return node;
}

// This holds some equations and their Jacobian, at the point where the noises are zero.
struct Linearised {
  Value signals;
  std::vector<Value> inputs;  // These are the model's outputs, and any signals.
  Value values, jacobian;
};

// These are the values of the names that only a filter has.
struct Moment {
  Value seconds;
  Value first_fix = ops::zeros({1}), fix_spread = literal(1).value;
};

class Linearisation {
 public:
  explicit Linearisation(const Translation& rules) : rules_(rules), unknowns_(rules.unknowns()) {}

  // With no belief, the equations may read only constants and noises.
  Linearised at(const std::vector<std::string>& names, const Value& belief, const Moment& moment) const {
    const RuleGraphs reasoning = rules_.reasoning(names);
    const std::vector<Value>& parts = reasoning.follow.outputs[0]->inputs;
    const std::vector<Value> values(parts.begin() + 1, parts.end()), order = schedule({{}, values});
    std::vector<Value> wrt = unknowns_.states, jacobian;
    std::map<Value, Value> known{{unknowns_.seconds, moment.seconds},
                                 {unknowns_.first_fix, moment.first_fix},
                                 {unknowns_.fix_spread, moment.fix_spread}};
    for (int i = 0; i < std::ssize(wrt); ++i) known[wrt[i]] = ops::slice_rows(belief, MS_BELIEF_MEANS + i, 1);
    for (const Value& noise : unknowns_.noises) {
      if (std::ranges::count(order, noise) > 0) known[wrt.emplace_back(noise)] = ops::zeros({1});
    }
    for (size_t i = 0; i < names.size(); ++i) {
      check_reads(names[i], values[i], reasoning.follow.inputs);
      std::ranges::copy(jacobian_of(names[i], values[i], wrt), std::back_inserter(jacobian));
    }
    const Graph whole =
        rewrite(substitute({{}, {ops::concat(values), ops::concat(jacobian)}}, known), simplified);
    return {reasoning.signals, reasoning.follow.inputs, finite(whole.outputs[0]),
            ops::reshape(finite(whole.outputs[1]),
                         {static_cast<int>(names.size()), static_cast<int>(wrt.size())})};
  }

 private:
  [[noreturn]] void refuse(const std::string& name, const std::string& cause,
                           const std::string& remedy) const {
    const Script& script = rules_.script();
    const Statement* statement =
        script.find(name.starts_with("state ") ? name.substr(name.find(' ') + 1) : name);
    fail_at(script.source, statement->value->extent.first, cause, remedy);
  }

  void check_reads(const std::string& name, const Value& value, const std::vector<Value>& of_window) const {
    const bool is_first = name.starts_with("state ");
    if (!is_first && !name.starts_with("measure ")) return;
    for (const Value& node : schedule({{}, {value}})) {
      const bool is_input = node->op->role == Role::input;
      if (is_first && (is_input || node->op->role == Role::variable) &&
          std::ranges::count(unknowns_.noises, node) == 0)
        refuse(name, "a state's first value is made of constants and noise",
               "Move the rest to its `next` equation.");
      if (std::ranges::count(of_window, node) > 0 || node->op->role == Role::variable)
        refuse(name, "a fix comes between windows, so this can read only states, dt, constants and noise",
               "Keep what else it needs in a state.");
    }
  }

  std::vector<Value> jacobian_of(const std::string& name, const Value& value,
                                 const std::vector<Value>& wrt) const try {
    return differentiate({value}, {literal(1).value}, wrt);
  } catch (const GraphError&) {
    refuse(name, "this takes a state or a noise through a step that has no derivative",
           "Give time operators and C functions only the model's outputs and the channels.");
  }

  const Translation& rules_;
  const Unknowns& unknowns_;
};

// State variables start at zero, which stands for the initial belief.
Value current(const Value& kept, const Value& first) {
  return named(ops::select(ops::rearrange(kept, kept->type.shape, {0}), kept, first), "filter");
}

Value spread_of(const Value& accuracy, double usual) {
  const Value ratio = ops::scaled(finite(accuracy), static_cast<float>(1 / usual));
  return ops::select(ops::compare(ratio, ops::zeros({1}), MS_GREATER),
                     ops::clamp(ratio, 1 / kMostSpread, kMostSpread), literal(1).value);
}

Graph keeping(std::vector<Value> inputs, const Value& kept, const Value& belief) {
  const Value stored = named(ops::assign(kept, finite(named(belief, "filter"))), "filter");
  return {std::move(inputs), {named(finite(ops::kalman_report(stored)), "filter")}, {stored}};
}

}  // namespace

Value count_rows(const Value& rows) {
  const Value count = rows_since();
  return named(ops::assign(count, ops::add(count, rows)), "clock");
}

std::vector<std::string> measured_names(const Script& script) {
  std::vector<std::string> names = script.names_of(Statement::Kind::measure);
  for (std::string& name : names) name = script.find(name)->subject();
  return names;
}

RuleGraphs filter_of(const Translation& rules, const FilterOptions& options) {
  const Script& script = rules.script();
  std::vector<std::string> firsts, nexts;
  for (const std::string& state : script.names_of(Statement::Kind::state)) {
    firsts.push_back("state " + state);
    nexts.push_back(script.find("next " + state) ? "next " + state : state);
  }
  const Linearisation linearised(rules);
  const TensorType type = ops::belief_type(static_cast<int>(firsts.size()));
  const Linearised start = linearised.at(firsts, ops::zeros(type.shape), {ops::zeros({1})});
  const Value first = ops::constant(
      evaluated(finite(ops::kalman_predict(ops::zeros(type.shape), start.values, start.jacobian))),
      "first_belief");

  const Value kept = ops::variable("filter", type), belief = current(kept, first), rows = rows_since();
  const auto seconds = [&](const Value& count) {
    return ops::scaled(count, static_cast<float>(1 / options.rate_hz));
  };
  const std::vector<std::string> measures = script.names_of(Statement::Kind::measure);
  // The model tells only of the last stride, so the path starts there, unless a fix has started it earlier.
  Moment now{seconds(ops::select(ops::slice_rows(kept, 0, 1), rows,
                                 ops::clamp(rows, 0, static_cast<float>(options.stride))))};
  // These two flags say whether any fix has come, and whether one had come by the last step.
  const Value fixed = ops::variable("has_had_fix", floats({1})),
              was_fixed = ops::variable("had_had_fix", floats({1}));
  const Value newly_fixed = ops::subtract(fixed, was_fixed);
  if (!measures.empty()) now.first_fix = newly_fixed;
  const Linearised step = linearised.at(nexts, belief, now);
  RuleGraphs made{step.signals,
                  keeping(step.inputs, kept, ops::kalman_predict(belief, step.values, step.jacobian))};
  made.follow.effects.push_back(named(ops::assign(rows, ops::zeros({1})), "clock"));
  if (measures.empty()) return made;
  made.follow.effects.push_back(named(ops::assign(was_fixed, fixed), "clock"));

  const auto count = static_cast<int>(measures.size());
  const bool has_accuracy = options.usual_accuracy > 0;
  const Value fix =
      ops::input(has_accuracy ? kFixWithAccuracy : "fix", floats({count + (has_accuracy ? 1 : 0)}));
  Moment then{seconds(rows)};
  if (has_accuracy) then.fix_spread = spread_of(ops::slice_rows(fix, count, 1), options.usual_accuracy);
  const Linearised seen = linearised.at(measures, belief, then);
  const Value values = has_accuracy ? ops::slice_rows(fix, 0, count) : fix;
  made.fix = keeping({fix}, kept,
                     ops::kalman_update(belief, first, values, seen.values, seen.jacobian, options.gate));
  // A receiver reports NaNs until it has found its satellites, and only a NaN differs from itself.
  const Value leading = ops::slice_rows(fix, 0, 1);
  made.fix->effects.push_back(named(
      ops::assign(fixed, ops::select(ops::compare(leading, leading, MS_EQUAL), literal(1).value, fixed)),
      "clock"));
  return made;
}

}  // namespace motesmith::rules
