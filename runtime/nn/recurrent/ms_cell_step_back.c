/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_cell.h"

void ms_cell_step_back(const float *state, const float *gates, const float *updates,
                       const float *coefficients, int32_t units, int32_t gated, float *deltas,
                       float *totals) {
  for (int32_t u = 0; u < units; ++u) {
    const float zeta = coefficients[2 * units + u], nu = coefficients[3 * units + u];
    const float later = totals[4 * units + u], open = 1.0f - gates[u], update = updates[u];
    const float of_gate = later * gates[u] * open * (state[u] - zeta * update);
    const float of_update = later * (zeta * open + nu) * (1.0f - update * update);
    deltas[u] = gated ? of_gate + of_update : of_update;
    totals[u] += of_gate;
    totals[units + u] += of_update;
    totals[2 * units + u] += later * update * open;
    totals[3 * units + u] += later * update;
    totals[4 * units + u] = later * gates[u];
  }
}
