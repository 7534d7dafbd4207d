#pragma once

#include <span>

#include "graph/routine.h"

namespace motesmith {

struct LayerCost {
  std::string name;
  std::string result;  // This describes the layer's last op and its type.
  std::string kernel;  // This is the layer's first kernel, without the prefix.
  int64_t cycles = 0;
  int64_t constant_bytes = 0;
  int64_t ram_bytes = 0;  // At most this much of the workspace is in use while the layer runs.
};

// Lists the layers of routines that run one after another, in that order. `call_cycles` has the cycles of
// each of their kernel calls, or is empty if they were not run.
std::vector<LayerCost> layer_costs(const std::vector<const Routine*>& routines,
                                   std::span<const int64_t> call_cycles = {});

// Adds a first row for the cycles of a stride that belong to no layer, which are mostly those of gathering
// samples.
void add_gathering(std::vector<LayerCost>& layers, int64_t stride_cycles);

}  // namespace motesmith
