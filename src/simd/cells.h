#pragma once

// These kernels run one step of ms_cell.h's cell, for several examples whose values lie `trace_step` apart.
namespace motesmith::simd {

struct CellStep {
  int examples, units, trace_step;
  bool gated;
  const float* coefficients;
};

// On entry, `updates` has the sums of products. The next state is written to the row after `states`.
void cell_forward(const CellStep& step, float* states, float* gates, float* updates);
// `totals` has the coefficients' four gradients, then the state's, which still lacks the deltas' part
// afterwards. They and `deltas` lie `delta_step` apart.
void cell_backward(const CellStep& step, const float* states, const float* gates, const float* updates,
                   int delta_step, float* deltas, float* totals);

}  // namespace motesmith::simd
