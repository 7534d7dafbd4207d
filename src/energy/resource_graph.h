#pragma once

#include <array>

#include "ops/registry.h"

namespace motesmith {

// Everything that one step's cost can depend on. It has no weights, so it can describe other runtimes'
// networks too.
struct ResourceNode {
  std::string op;
  std::vector<int> from;  // These are the earlier nodes that it reads.
  Shape input, output;    // These are the shapes of the first input and of the result.
  std::array<int, 2> kernel{1, 1}, stride{1, 1}, dilation{1, 1};
  bool padded = false, activation = false, bias = false, batch_norm = false;
  bool in_floats = false;
  int64_t work = 0;  // It counts multiply-accumulates or, if there are none, values read.
  int64_t constant_bytes = 0;
  int strip = 0;    // The kernel computes this many outputs at once.
  int repeats = 1;  // The loops around the node run it this many times.

  bool is(const Op& other) const { return op == other.name; }
  bool operator==(const ResourceNode&) const = default;
};

// The nodes are in topological order.
using ResourceGraph = std::vector<ResourceNode>;

// Describes a graph as it runs on the device, after the compiler's passes. Views cost nothing, so they are
// left out.
ResourceGraph resource_graph(const Graph& graph);

// Returns true for convolutions and dense layers.
bool multiplies(const ResourceNode& node);
int64_t count_macs(const ResourceGraph& graph);

}  // namespace motesmith
