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

// Lists a routine's layers in the order that they run. `call_cycles` has the cycles of each kernel call in
// one run of the routine, or is empty if it was not run.
std::vector<LayerCost> layer_costs(const Routine& routine, std::span<const int64_t> call_cycles);

}  // namespace motesmith
