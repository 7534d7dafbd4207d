/* SPDX-License-Identifier: 0BSD */
#include "ms_fixed_math.h"

void ms_centroid_fixed(const int32_t *x, int32_t length, int32_t channels, float *out) {
  for (int32_t c = 0; c < channels; ++c, x += 1 + length) {
    const int32_t *power = x + 1;
    /* Summing from the top down puts row k into k of the running totals, so no multiplication is needed. */
    int64_t total = 0, weighted = 0;
    for (int32_t k = length; k-- > 0;) {
      weighted += total;
      total += power[k] < 0 ? (power[k] - INT32_MIN) >> 16 : power[k];
    }
    out[c] = ms_ratio(ms_wide_to_float(weighted), ms_wide_to_float(total));
  }
}
