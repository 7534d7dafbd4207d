#pragma once

#include "base/target.h"
#include "compile/cost/cost_model.h"
#include "compile/cost/layer_costs.h"
#include "compile/executable.h"
#include "study/records.h"
#include "target/board.h"

namespace motesmith {

// This much stack is assumed where it has not been measured. The deepest kernels take about this much.
inline constexpr int kStackBytes = 512;

Target target_for(const Board& board);

struct Estimate {
  Costs costs;
  std::vector<LayerCost> layers;
  // This is the ratio of one run's cycles to a stride's. It is above 1 where a stream reuses earlier work.
  double run_share = 1;
};

// Estimates costs without building firmware, as TinyNS's analytic proxies do: cycles from counted
// multiplications, and memory from the sizes of the layers. The workspace and the constants are exact, and
// the RAM leaves out the state. A stride is one run, unless the firmware `streams` samples, `block` at a
// time.
Estimate estimate_costs(const Program& program, const Board& board, bool streams = false, int block = 1);

}  // namespace motesmith
