/* SPDX-License-Identifier: 0BSD */
#include "ms_cell.h"

#define ONE (1 << 14)

/* x has one more fractional bit than a sum. */
static int32_t tanh_of(const int16_t *table, int32_t x) {
  const int32_t bits = MS_SUM_BITS + 1 - 5, size = ms_smaller(x < 0 ? -x : x, (MS_TANH_STEPS << bits) - 1);
  const int32_t step = size >> bits, part = size & ((1 << bits) - 1);
  const int32_t value = table[step] + (((table[step + 1] - table[step]) * part) >> bits);
  return x < 0 ? -value : value;
}

void ms_cell_step_s16(const int16_t *sums, const int16_t *coefficients, const int16_t *tanh_table,
                      int32_t units, int32_t gated, int32_t state_bits, int16_t *state) {
  const int16_t *zeta = coefficients + 2 * units, *nu = zeta + units;
  for (int32_t u = 0; u < units; ++u) {
    /* logistic(x) = (1 + tanh(x / 2)) / 2. */
    const int32_t gate = (ONE + tanh_of(tanh_table, (gated ? sums[u] : 0) + coefficients[u])) >> 1;
    const int32_t update = tanh_of(tanh_table, 2 * (sums[u] + coefficients[units + u]));
    const int32_t intake = ((zeta[u] * (ONE - gate)) >> 14) + nu[u];
    state[u] = ms_saturate_16((((intake * update) >> (14 - state_bits)) + gate * state[u] + ONE / 2) >> 14);
  }
}
