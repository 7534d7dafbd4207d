/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_cell.h"
#include "ms_float.h"

void ms_cell_step(const float *sums, const float *state, const float *coefficients, int32_t units,
                  int32_t gated, float *next, float *gates, float *updates) {
  for (int32_t u = 0; u < units; ++u) {
    gates[u] = (gated ? sums[u] : 0.0f) + coefficients[u];
    updates[u] = sums[u] + coefficients[units + u];
  }
  ms_logistic(gates, units, gates);
  ms_tanh(updates, units, updates);
  const float *zeta = coefficients + 2 * units, *nu = zeta + units;
  for (int32_t u = 0; u < units; ++u)
    next[u] = (zeta[u] * (1.0f - gates[u]) + nu[u]) * updates[u] + gates[u] * state[u];
}
