/* SPDX-License-Identifier: 0BSD */
#include "ms_int8.h"
#include "ms_random_kernels.h"

#if !MS_DSP

void ms_count_above(const int16_t *const *taps, const int16_t *thirds, int32_t count,
                    const int16_t *thresholds, int32_t *counts) {
  const int16_t *a = taps[0], *b = taps[1], *c = taps[2];
  const int16_t t0 = thresholds[0], t1 = thresholds[1], t2 = thresholds[2], t3 = thresholds[3];
  uint16_t n0 = 0, n1 = 0, n2 = 0, n3 = 0;
  for (int32_t i = 0; i < count; ++i) {
    const int16_t y = (int16_t)(a[i] + b[i] + c[i] - thirds[i]);
    n0 = (uint16_t)(n0 + (y > t0));
    n1 = (uint16_t)(n1 + (y > t1));
    n2 = (uint16_t)(n2 + (y > t2));
    n3 = (uint16_t)(n3 + (y > t3));
  }
  counts[0] = n0;
  counts[1] = n1;
  counts[2] = n2;
  counts[3] = n3;
}

#endif
