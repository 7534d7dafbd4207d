#pragma once

#include "compile/cost/cost_model.h"
#include "compile/cost/layer_costs.h"
#include "compile/executable.h"
#include "study/records.h"
#include "target/board.h"

namespace motesmith {

// Room for the stack, where it has not been measured. The deepest kernels take about this much.
inline constexpr int kStackBytes = 512;

struct Estimate {
  Costs costs;
  std::vector<LayerCost> layers;
  double run_share =
      1;  // of a stride's cycles; gathering samples, and any rules, tracker or filter, have the rest
};

// TinyNS's analytic proxies, for when nothing can be built: cycles from counted multiplications, and memory
// from the sizes of the layers. The workspace and the constants are exact. It gives sizes and cycles, with no
// state in the RAM. A stride is one run, unless firmware `streams` samples, `block` at a time.
Estimate estimate_costs(const Program& program, const Board& board, bool streams = false, int block = 1);

}  // namespace motesmith
