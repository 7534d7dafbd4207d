/* SPDX-License-Identifier: 0BSD */
#include "ms_fixed_fft.h"

#if !MS_M0

void ms_band_sum_fixed(const uint32_t *power, const uint16_t *weights, int32_t bins, uint32_t sums[2]) {
  uint32_t whole = 0, upper = 0;
  for (const uint16_t *end = weights + bins; weights != end; power += 2, ++weights) {
    whole += *power * *weights;
    upper += (*power >> 16) * *weights;
  }
  /* The whole sum has wrapped around, but the lower halves' share of it fits. */
  sums[0] = whole - (upper << 16);
  sums[1] = upper;
}

#endif
