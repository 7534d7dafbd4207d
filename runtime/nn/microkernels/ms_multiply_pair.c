/* SPDX-License-Identifier: 0BSD */
#include "ms_steps.h"

#if !MS_M0

void ms_multiply_pair(const int16_t *w, const int16_t *x, int32_t depth, uint32_t sums[2][2]) {
  uint32_t pair0 = 0, pair1 = 0, low0 = 0, low1 = 0;
  for (int32_t at = 0; at < 2 * depth; at += 4) {
    const int32_t a = w[at], b = w[at + 1], low_a = (int32_t)(int8_t)a, low_b = (int32_t)(int8_t)b;
    pair0 += (uint32_t)(a * x[at] + b * x[at + 1]);
    low0 += (uint32_t)(low_a * x[at] + low_b * x[at + 1]);
    pair1 += (uint32_t)(a * x[at + 2] + b * x[at + 3]);
    low1 += (uint32_t)(low_a * x[at + 2] + low_b * x[at + 3]);
  }
  sums[0][0] = low0;
  sums[0][1] = low1;
  sums[1][0] = pair0;
  sums[1][1] = pair1;
}

#endif
