#pragma once

#include <optional>
#include <string_view>

#include "graph/graph.h"

namespace motesmith {

class Lowering;

// A batch holds the float values of several examples, one after another, as the trainer holds them.
struct Batch {
  int examples;
  const float* const* in;
  float* out;
  float* scratch;  // This starts as zeros and belongs to one step, so padding need only be written once.
  uint64_t noise;  // This seed differs from call to call while training, and is 0 otherwise.
  bool allows_bfloat16 = false;  // If set, matrix products may round their operands to bfloat16.
};

// This is a fast host implementation of a node. The trainer runs the device's kernels for any node without
// one.
struct Forward {
  std::function<void(const Batch&)> run;  // This is empty if the node has no fast implementation.
  unsigned shared_inputs = 0;             // Bit i is set if all the examples share one value of input i.
  int scratch_floats = 0;
  bool sums_examples = false;  // If set, `run` adds all the examples' results to one total.
  int least_examples = 1;      // A run takes at least this many examples, even if they exceed the cache.
};

struct ValueRange {
  float low = 0, high = 0;
};

// This holds what an op needs to quantise one of its nodes to int8.
struct Int8Request {
  const Node& node;
  std::vector<Value> inputs;  // These are int8, except for constants, which the op quantises itself.
  ValueRange range;           // The node's result had this range over the calibration data.
};

enum class Role {
  computes,
  input,
  constant,
  parameter,  // A parameter is a constant that training changes.
  variable,   // The node is a state variable's value when the entry starts.
  assigns,    // The node changes the variable that is its first input, and stands for the new value.
};

// This says which rows of its input one row of a result depends on. The rows of a signal are its time steps.
enum class Reach {
  all_rows,
  same_row,
  window,  // The node slides a window over its input, as ops::geometry_of describes.
  frames,  // Each row is computed from `length` rows of the input, and frames start `step` rows apart.
};

// This names the family of kernels whose speed an op shares. compile/cost/cost_model.cpp has the rates of
// each.
enum class CostClass {
  general,
  matrix,            // Convolutions and dense layers are matrix products.
  depthwise,         // A depthwise convolution filters each channel by itself.
  tree_walk,         // The kernel compares and branches, with almost no arithmetic.
  integer_on_float,  // The kernel handles floats with integer instructions, so it needs no FPU.
  counting,          // The kernel adds 16-bit values, and counts the sums above thresholds.
  copy               // The kernel only moves bytes.
};

// These say what passes may assume of an op. The defaults promise nothing, and tests/ops/traits_test.cpp
// checks every claim. A claim lets passes rewrite the op's nodes, so adding one can change exported programs.
struct OpTraits {
  // Each value of the result depends only on the value at the same index of the first input, and with
  // `broadcasts` also of the second.
  bool element_wise = false;
  // The second input is an operand that is repeated along the first input's leading axes.
  bool broadcasts = false;
  // The result has another element type than its input, or other quantisation parameters for the same bytes.
  bool converts = false;
  // Where the number of channels stays the same, each output channel depends only on that input channel.
  bool keeps_channels = false;
  // With `keeps_channels`: the stored values of each channel stay within the range that they had in the
  // input.
  bool keeps_bounds = false;
  // The inputs are the data, the weights and the bias. The last axis of the weights is the output channel.
  bool has_weights = false;
  // The result is its first input's memory, unchanged.
  bool is_view = false;
  // The result is a contiguous part of its first input's memory.
  bool is_slice = false;
  Reach reach = Reach::all_rows;
  CostClass cost = CostClass::general;
  // The trainer runs this op one value at a time, which its estimate of training time allows for.
  bool trains_slowly = false;
  // An op that has `with_channels` keeps or drops its channels in blocks of this many.
  int channel_block = 1;
};

inline constexpr OpTraits kElementWise{
    .element_wise = true, .keeps_channels = true, .reach = Reach::same_row};

inline constexpr int kAnyInputs = -1;

// An op defines one kind of node. Of its functions, only `type` and `lower` are required.
struct Op {
  std::string_view name;
  int inputs;
  // Checks the node with Node::require, and gives its result's type.
  TensorType (*type)(const Node& node);
  // Adds the node's calls of the device's kernels.
  void (*lower)(const Node& node, Lowering& to);
  Forward (*forward)(const Node& node) = nullptr;
  // Returns the gradient with respect to each input, or null for none, given the gradient `dy` of the result
  // `y`.
  std::vector<Value> (*gradient)(const Value& y, const Value& dy) = nullptr;
  // Returns the int8 form of a node, or null if the node has to stay in float.
  Value (*to_int8)(const Int8Request& request) = nullptr;
  // Counts a node's multiply-accumulates. The default is one for each value read or written.
  int64_t (*work)(const Node& node) = nullptr;
  Role role = Role::computes;
  OpTraits traits = {};
  // Returns a node that computes only the channels that are kept, from the same first input.
  Value (*with_channels)(const Node& node, const std::vector<bool>& kept) = nullptr;
  // For an op that totals over all rows: returns a node with the same result, which keeps its totals in the
  // variable `state` while its input `rows` moves by `stride` rows at each call. Returns null if that saves
  // nothing.
  Value (*running)(const Node& node, const Value& rows, int stride, const std::string& state) = nullptr;
};

// Returns the value whose memory `value` shares, or `value` itself if it is not a view.
inline Value underlying(Value value) {
  while (value->op->traits.is_view) value = value->inputs[0];
  return value;
}

// True if the node's op is one of `candidates`. This is for code that rewrites one particular op. Code that
// needs a property of the op should ask for a trait.
template <class... Ops>
bool is_op(const Value& node, const Ops&... candidates) {
  return ((node->op == &candidates) || ...);
}

}  // namespace motesmith
