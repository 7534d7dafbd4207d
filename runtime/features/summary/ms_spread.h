/* SPDX-License-Identifier: 0BSD */
/* These are the steps of ms_spread_sums that branch on the data, or index by it. */
#ifndef MS_SPREAD_H
#define MS_SPREAD_H

#include "ms_math.h"

#include "ms_summary.h"

static inline float ms_bins_in_unit(float range) {
  return range >= 0x1p-122f ? (float)MS_BINS / range : 0.0f;
}

static inline float ms_square_scale(float range, float per_bin) {
  if (range >= 0x1p-59f) return range >= 0x1p-20f && range < 0x1p20f ? 1.0f : per_bin * per_bin;
  return 0.0f;
}

static inline void ms_count_bin(uint16_t *counts, float bin) { ++counts[(int32_t)bin]; }

#endif
