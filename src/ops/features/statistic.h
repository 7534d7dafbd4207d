#pragma once

#include "ops/define.h"

namespace motesmith::ops {

// The sums in the fixed-point kernels can hold at most this many rows.
inline constexpr int kLongestFixed = 8192;

// A statistic reads rows of floats, or one of ms_fixed.h's forms: an i16 signal or an i32 spectrum.
inline bool is_fixed(const Node& node) { return node.in(0).element != Element::f32; }

inline SignalExtent extent_input(const Node& node, Element fixed_form = Element::i16) {
  const TensorType& type = node.in(0).element == fixed_form ? node.in(0) : float_input(node);
  node.require(type.shape.size() == 2, "needs a signal of [time, channels]");
  const SignalExtent extent = extent_of(type);
  node.require(extent.length > 0 && (!is_fixed(node) || extent.length <= kLongestFixed),
               "a fixed-point signal has 1 to 8192 rows");
  return extent;
}

template <Element fixed_form>
TensorType value_per_channel(const Node& node) {
  return floats({extent_input(node, fixed_form).channels});
}

// Checks and returns the number of groups of `size` in a list of channel numbers.
inline int channel_groups(const Node& node, const std::string& attribute, int size, int channels) {
  const std::vector<int>& numbers = node.list(attribute);
  node.require(numbers.size() % size == 0 &&
                   std::ranges::all_of(numbers, [&](int number) { return number >= 0 && number < channels; }),
               "names a channel that the signal lacks");
  return static_cast<int>(numbers.size()) / size;
}

// Calls a kernel or its fixed-point twin on the first input, with the arguments after its extent.
#define CALL_EITHER(kernel, ...)                                                           \
  const auto [length, channels] = extent_of(node.in(0));                                   \
  to.call(is_fixed(node) ? KERNEL(kernel##_fixed)(to.in(0), length, channels, __VA_ARGS__) \
                         : KERNEL(kernel)(to.in(0), length, channels, __VA_ARGS__))

// Defines an op whose kernel reduces its input to a value for each channel, and takes nothing else.
#define STATISTIC(op_name, fixed_form, op_gradient)                                       \
  Op {                                                                                    \
    .name = #op_name, .inputs = 1, .type = value_per_channel<Element::fixed_form>,        \
    .lower = [](const Node& node, Lowering& to) { CALL_EITHER(ms_##op_name, to.out()); }, \
    .gradient = (op_gradient)                                                             \
  }

}  // namespace motesmith::ops
