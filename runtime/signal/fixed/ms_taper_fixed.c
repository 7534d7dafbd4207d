/* SPDX-License-Identifier: 0BSD */
#include "ms_normalize.h"

#include "ms_fixed_fft.h"

#if !MS_M0

uint32_t ms_taper_fixed(const ms_taper_t *run) {
  const ms_taper_t r = *run; /* Stores to z cannot alias this copy. */
  const uint16_t *taper = r.taper;
  uint32_t sum = 0;
  for (int32_t i = 0; i < r.pairs; ++i, taper += 2) {
    const int16_t *x = r.x + 2 * i * r.stride;
    const int32_t re = x[0] * taper[0], im = x[r.stride] * taper[1];
    uint32_t *to = (uint32_t *)(void *)((char *)r.z + r.order[i]);
    to[0] = (uint32_t)re;
    to[1] = (uint32_t)im;
    sum += (ms_rough_abs(re) + ms_rough_abs(im)) >> MS_TAPER_SUM_SHIFT;
  }
  return sum;
}

#endif
