/* SPDX-License-Identifier: 0BSD */
#include "ms_packed_fft.h"

#if !MS_DSP

uint64_t ms_packed_energy(const int16_t *x, int32_t length) {
  uint64_t sum = 0;
  for (int32_t t = 0; t < length; t += 2) sum += (uint32_t)(x[t] * x[t]) + (uint32_t)(x[t + 1] * x[t + 1]);
  return sum;
}

#endif
