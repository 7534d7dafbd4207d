#pragma once

#include "base/target.h"
#include "compile/executable.h"
#include "graph/op.h"

// Every guess at how long a program takes, or how much code it needs, comes from here. Ops say how much work
// a node does (Op::work) and of which class (OpTraits::cost), and this model turns those into cycles.
namespace motesmith {

// Estimates the cycles of one node, including its call and the reading of its constants from flash.
int64_t estimated_cycles(const Node& node, const Target& target);

// The same, for a layer that was given `strip` in place of its own.
int64_t estimated_cycles(const Node& node, const Target& target, int strip);

int64_t estimated_cycles(const Graph& graph, const Target& target);

int64_t copy_cycles(int64_t bytes);

// Estimates the cycles of gathering one hop's samples into a buffer of `sample_bytes`.
int64_t hop_cycles(int64_t sample_bytes);

// Estimates the overhead of the calls that push one stride of samples, `block` samples at a time.
int64_t push_call_cycles(int stride, int block);

// Estimates the flash that a program's code takes, without any constants.
int64_t estimated_code_bytes(const Executable& executable, const Graph& run);

// True if the node's kernel runs faster with more scratch memory. See ops::strip_of.
bool has_strips(const Node& node);

}  // namespace motesmith
