#pragma once

#include "ops/ops.h"

// The nodes that rules are made of. A truth is the float 0 or 1; ms_rules.h defines each step.
namespace motesmith::ops {

// b has a's shape, or its last axes, or one value.
Value divide(const Value& a, const Value& b);
// `relation` is a sum of MS_LESS, MS_EQUAL and MS_GREATER.
Value compare(const Value& a, const Value& b, int relation);
// All three have one shape.
Value select(const Value& condition, const Value& a, const Value& b);
Value one_hot(const Value& x);
Value absolute(const Value& x);
Value square_root(const Value& x);
Value exponential(const Value& x);
Value logarithm(const Value& x);
// Of x plus this many quarter turns, so 1 gives the cosine.
Value sine(const Value& x, int quarters = 0);

// x itself, with the words of the rule that it came from.
Value quoted(const Value& x, const std::string& text, bool is_truth);

// Each of these changes a new state variable called `name`, and stands for its new value, whose first element
// is the answer. Times are in calls.
inline constexpr int kMostTicks = 1 << 23;
Value held_for(const std::string& name, const Value& x, int ticks);
Value in_last(const std::string& name, const Value& x, int ticks);
Value debounced(const std::string& name, const Value& x, int ticks);
Value smoothed(const std::string& name, const Value& x, float share);
Value previous(const std::string& name, const Value& x);
Value in_order(const std::string& name, const Value& first, const Value& second, const Value& breaker,
               int ticks, bool wanted);
Value times_within(const std::string& name, const Value& x, int times, int ticks);

// A user's C function, of the form that compile/c_export.cpp declares.
struct OwnCode {
  std::string function, source;
  int outputs = 1, state = 0;  // floats
};
// Throws an InputError with the compiler's message unless it builds for the host.
void check_builds(const OwnCode& code);
// Of one with no state.
Value own_call(const OwnCode& code, const Value& x, const Value& params);
// Like a time operator: its answers are the first elements.
Value own_step(const std::string& name, const OwnCode& code, const Value& x, const Value& params);

}  // namespace motesmith::ops
