#pragma once

#include "compile/executable.h"
#include "graph/op.h"

// Every guess at how long a program takes, or how much code it needs, comes from here. Ops say how much work
// a node does (Op::work) and of which class (OpTraits::cost), and this model turns those into cycles.
namespace motesmith {

// This holds what the cost model needs to know of a core and its flash. The default is a Cortex-M4 with no
// wait states.
struct Target {
  bool has_fpu = true;
  bool has_dsp = true;  // True if the core has Arm's DSP extension.
  int flash_wait_states = 0;
  int flash_read_bytes = 4;  // The flash delivers this many bytes in one access.
};

// Estimates the cycles of one node, including its call and the reading of its constants from flash.
int64_t estimated_cycles(const Node& node, const Target& target);

// Estimates the cycles of copying `bytes` into or out of the ring buffer.
int64_t copy_cycles(int64_t bytes);

// Estimates the overhead of the calls that push one stride of samples, `block` samples at a time.
int64_t push_call_cycles(int stride, int block);

// Estimates the flash that the code of `run`, `follow` and the ring buffer takes, without any constants.
int64_t estimated_code_bytes(const Executable& executable);

// True if the node's kernel runs faster with more scratch memory. See ops::strip_of.
bool has_strips(const Node& node);

// Passes use this cost to compare two forms of one graph. Its unit is one multiply-accumulate of the fastest
// kernel. It takes no Target, so that the passes choose the same form for every core.
double relative_cost(const Node& node, int strip);
double relative_cost(const Graph& graph);

}  // namespace motesmith
