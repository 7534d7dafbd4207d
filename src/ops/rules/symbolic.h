#pragma once

#include "ops/ops.h"

// These build the nodes of the rule language. A Boolean is the float 0 or 1, and ms_rules.h describes each
// step.
namespace motesmith::ops {

// b has a's shape, or its last axes, or one value.
Value divide(const Value& a, const Value& b);
// `relation` is a sum of MS_LESS, MS_EQUAL and MS_GREATER.
Value compare(const Value& a, const Value& b, int relation);
// All three inputs have the same shape.
Value select(const Value& condition, const Value& a, const Value& b);
Value one_hot(const Value& x);
Value absolute(const Value& x);
Value square_root(const Value& x);
Value exponential(const Value& x);
Value logarithm(const Value& x);
// Computes the sine of x plus this many quarter turns, so 1 gives the cosine.
Value sine(const Value& x, int quarters = 0);

// Returns x unchanged, labelled with the text of the rule that it came from.
Value quoted(const Value& x, const std::string& text, bool is_truth);

// These convert a time for the operators below, which are called every `period_s`.
Value ticks(const Value& seconds, float period_s);
Value smoothing_share(const Value& seconds, float period_s);

// Each time operator below changes a new state variable called `name`, and stands for its new value, whose
// first element is the answer. Times are in calls, and each is one float.
inline constexpr int kMostTicks = 1 << 23;
Value held_for(const std::string& name, const Value& x, const Value& ticks);
Value in_last(const std::string& name, const Value& x, const Value& ticks);
Value debounced(const std::string& name, const Value& x, const Value& ticks);
Value smoothed(const std::string& name, const Value& x, const Value& share);
Value previous(const std::string& name, const Value& x);
Value total(const std::string& name, const Value& x);
Value in_order(const std::string& name, const Value& first, const Value& second, const Value& breaker,
               const Value& ticks, bool wanted);
// The state has room for `most` times.
Value times_within(const std::string& name, const Value& x, int most, const Value& times, const Value& ticks);

// This is a user's C function, with the signature that own_declaration gives.
struct OwnCode {
  std::string function, source;
  int outputs = 1, state = 0;  // Both count floats.
};
// Throws an InputError with the compiler's message unless it builds for the host.
void check_builds(const OwnCode& code);
// Calls a user's function that has no state.
Value own_call(const OwnCode& code, const Value& x, const Value& params);
// Calls a user's function that has state. As with a time operator, the answers are the first elements of the
// result.
Value own_step(const std::string& name, const OwnCode& code, const Value& x, const Value& params);

}  // namespace motesmith::ops
