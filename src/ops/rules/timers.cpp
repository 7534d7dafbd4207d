#include "ops/define.h"
#include "ops/rules/symbolic.h"

namespace motesmith::ops {
namespace {

template <int least_state>
TensorType timer_type(const Node& node) {
  node.require(node.inputs[0]->op->role == Role::variable && float_input(node).count() >= least_state,
               "needs a state variable of its size");
  for (size_t i = 1; i < node.inputs.size(); ++i) node.require(node.in(i) == floats({1}), "needs one float");
  return node.in(0);
}

void step_in_place(Lowering& to, Call call) {
  to.call(std::move(call));
  to.alias(to.in(0));
}

Value timer(const Op& op, const std::string& name, int state, Values inputs, Attributes attributes) {
  inputs.insert(inputs.begin(), variable(name, floats({state})));
  return make({&op, std::move(inputs), std::move(attributes)});
}

Attributes for_ticks(int ticks) { return {{"ticks", static_cast<float>(ticks)}}; }

}  // namespace

#define TIMER(op_name, operands, least_state, ...)                                                 \
  Op {                                                                                             \
    .name = #op_name, .inputs = 1 + (operands), .type = timer_type<least_state>,                   \
    .lower = []([[maybe_unused]] const Node& node,                                                 \
                Lowering& to) { step_in_place(to, KERNEL(ms_##op_name)(to.in(0), __VA_ARGS__)); }, \
    .role = Role::assigns                                                                          \
  }

extern const Op kHeldFor = TIMER(held_for, 1, 2, to.in(1), node.real("ticks"));
extern const Op kInLast = TIMER(in_last, 1, 2, to.in(1), node.real("ticks"));
extern const Op kDebounced = TIMER(debounced, 1, 2, to.in(1), node.real("ticks"));
extern const Op kSmoothed = TIMER(smoothed, 1, 2, to.in(1), node.real("share"));
extern const Op kPrevious = TIMER(previous, 1, 2, to.in(1));
extern const Op kInOrder =
    TIMER(in_order, 3, 3, to.in(1), to.in(2), to.in(3), node.real("ticks"), node.integer("wanted"));
extern const Op kTimesWithin = TIMER(times_within, 1, 3, to.in(1), node.type.count() - 2, node.real("ticks"));

Value held_for(const std::string& name, const Value& x, int ticks) {
  return timer(kHeldFor, name, 2, {x}, for_ticks(ticks));
}
Value in_last(const std::string& name, const Value& x, int ticks) {
  return timer(kInLast, name, 2, {x}, for_ticks(ticks));
}
Value debounced(const std::string& name, const Value& x, int ticks) {
  return timer(kDebounced, name, 2, {x}, for_ticks(ticks));
}
Value smoothed(const std::string& name, const Value& x, float share) {
  return timer(kSmoothed, name, 2, {x}, {{"share", share}});
}
Value previous(const std::string& name, const Value& x) { return timer(kPrevious, name, 2, {x}, {}); }

Value in_order(const std::string& name, const Value& first, const Value& second, const Value& breaker,
               int ticks, bool wanted) {
  Attributes attributes = for_ticks(ticks);
  attributes["wanted"] = static_cast<int>(wanted);
  return timer(kInOrder, name, 3, {first, second, breaker}, attributes);
}

Value times_within(const std::string& name, const Value& x, int times, int ticks) {
  return timer(kTimesWithin, name, 2 + times, {x}, for_ticks(ticks));
}

}  // namespace motesmith::ops
