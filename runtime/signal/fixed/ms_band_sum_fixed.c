/* SPDX-License-Identifier: 0BSD */
#include "ms_fixed_fft.h"

#if !MS_M0 && !MS_DSP

uint64_t ms_band_sum_fixed(const uint32_t *power, const uint16_t *weights, int32_t bins, int32_t stride) {
  uint32_t whole = 0, upper = 0;
  for (int32_t i = 0; i < bins; ++i) {
    whole += power[i * stride] * weights[i];
    upper += (power[i * stride] >> 16) * weights[i];
  }
  /* The whole sum has wrapped around, but the lower halves' share of it fits. */
  return (uint64_t)((upper + ((whole - (upper << 16)) >> 16)) >> 16) << 32 | whole;
}

#endif
