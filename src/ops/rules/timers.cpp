#include "ops/define.h"
#include "ops/rules/symbolic.h"

namespace motesmith::ops {
namespace {

static_assert(kMostTicks == MS_MOST_TICKS);

// The inputs are the state, the operands and then the settings, such as a time. Release 596f5bd stored the
// settings as attributes.
template <int least_state, size_t operands, size_t settings>
TensorType timer_type(const Node& node) {
  node.require(node.inputs.size() == 1 + operands || node.inputs.size() == 1 + operands + settings,
               "wrong number of inputs");
  node.require(node.inputs[0]->op->role == Role::variable && float_input(node).count() >= least_state,
               "needs a state variable of its size");
  for (size_t i = 1; i < node.inputs.size(); ++i) node.require(node.in(i) == floats({1}), "needs one float");
  return node.in(0);
}

Place timer_setting(const Node& node, Lowering& to, size_t input, const std::string& name) {
  if (input < node.inputs.size()) return to.in(input);
  const float stored = name == "times" ? static_cast<float>(node.type.count() - 2) : node.real(name);
  return to.table(name, Tensor::of<float>({stored}));
}

void step_in_place(Lowering& to, Call call) {
  to.call(std::move(call));
  to.alias(to.in(0));
}

Value timer(const Op& op, const std::string& name, int state, Values inputs, Attributes attributes = {}) {
  inputs.insert(inputs.begin(), variable(name, floats({state})));
  return make({&op, std::move(inputs), std::move(attributes)});
}

TensorType converted_time(const Node& node) {
  node.require(node.in(0) == floats({1}) && node.real("period") > 0, "needs one time, and a period");
  return node.in(0);
}

}  // namespace

#define TIMER(op_name, operands, settings, least_state, ...)                                       \
  Op {                                                                                             \
    .name = #op_name, .inputs = kAnyInputs, .type = timer_type<least_state, operands, settings>,   \
    .lower = []([[maybe_unused]] const Node& node,                                                 \
                Lowering& to) { step_in_place(to, KERNEL(ms_##op_name)(to.in(0), __VA_ARGS__)); }, \
    .role = Role::assigns                                                                          \
  }

extern const Op kHeldFor = TIMER(held_for, 1, 1, 2, to.in(1), timer_setting(node, to, 2, "ticks"));
extern const Op kInLast = TIMER(in_last, 1, 1, 2, to.in(1), timer_setting(node, to, 2, "ticks"));
extern const Op kDebounced = TIMER(debounced, 1, 1, 2, to.in(1), timer_setting(node, to, 2, "ticks"));
extern const Op kSmoothed = TIMER(smoothed, 1, 1, 2, to.in(1), timer_setting(node, to, 2, "share"));
extern const Op kPrevious = TIMER(previous, 1, 0, 2, to.in(1));
extern const Op kTotal = TIMER(total, 1, 0, 1, to.in(1));
extern const Op kInOrder = TIMER(in_order, 3, 1, 3, to.in(1), to.in(2), to.in(3),
                                 timer_setting(node, to, 4, "ticks"), node.integer("wanted"));
extern const Op kTimesWithin =
    TIMER(times_within, 1, 2, 3, to.in(1), node.type.count() - 2, timer_setting(node, to, 2, "times"),
          timer_setting(node, to, 3, "ticks"));

extern const Op kTicks{
    .name = "ticks",
    .inputs = 1,
    .type = converted_time,
    .lower = [](const Node& node,
                Lowering& to) { to.call(KERNEL(ms_ticks)(to.in(0), node.real("period"), to.out())); },
};

extern const Op kSmoothingShare{
    .name = "smoothing_share",
    .inputs = 1,
    .type = converted_time,
    .lower =
        [](const Node& node, Lowering& to) {
          to.call(KERNEL(ms_smoothing_share)(to.in(0), node.real("period"), to.out()));
        },
};

Value ticks(const Value& seconds, float period_s) {
  return make({&kTicks, {seconds}, {{"period", period_s}}});
}
Value smoothing_share(const Value& seconds, float period_s) {
  return make({&kSmoothingShare, {seconds}, {{"period", period_s}}});
}

Value held_for(const std::string& name, const Value& x, const Value& ticks) {
  return timer(kHeldFor, name, 2, {x, ticks});
}
Value in_last(const std::string& name, const Value& x, const Value& ticks) {
  return timer(kInLast, name, 2, {x, ticks});
}
Value debounced(const std::string& name, const Value& x, const Value& ticks) {
  return timer(kDebounced, name, 2, {x, ticks});
}
Value smoothed(const std::string& name, const Value& x, const Value& share) {
  return timer(kSmoothed, name, 2, {x, share});
}
Value previous(const std::string& name, const Value& x) { return timer(kPrevious, name, 2, {x}); }
Value total(const std::string& name, const Value& x) { return timer(kTotal, name, 1, {x}); }

Value in_order(const std::string& name, const Value& first, const Value& second, const Value& breaker,
               const Value& ticks, bool wanted) {
  return timer(kInOrder, name, 3, {first, second, breaker, ticks}, {{"wanted", static_cast<int>(wanted)}});
}

Value times_within(const std::string& name, const Value& x, int most, const Value& times,
                   const Value& ticks) {
  return timer(kTimesWithin, name, 2 + most, {x, times, ticks});
}

}  // namespace motesmith::ops
