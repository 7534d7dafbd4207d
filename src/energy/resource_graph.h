#pragma once

#include <array>

#include "ops/registry.h"

namespace motesmith {

// What one step's cost can depend on. It has no weights, so other runtimes' networks can be described too.
struct ResourceNode {
  std::string op;
  std::vector<int> from;  // the earlier nodes that it reads
  Shape input, output;    // of its first input, and of its result
  std::array<int, 2> kernel{1, 1}, stride{1, 1}, dilation{1, 1};
  bool padded = false, activation = false, bias = false, batch_norm = false;
  bool in_floats = false;
  int64_t work = 0;  // multiply-accumulates, or else values read
  int64_t constant_bytes = 0;
  int strip = 0;    // the outputs that its kernel works on at once
  int repeats = 1;  // by the loops around it

  bool is(const Op& other) const { return op == other.name; }
  bool operator==(const ResourceNode&) const = default;
};

// Each node follows those that it reads.
using ResourceGraph = std::vector<ResourceNode>;

// Of a graph as it runs on the device, after its passes. Views cost nothing, and are left out.
ResourceGraph resource_graph(const Graph& graph);

// True of convolutions and dense layers.
bool multiplies(const ResourceNode& node);
int64_t count_macs(const ResourceGraph& graph);

}  // namespace motesmith
