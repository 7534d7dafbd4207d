/* SPDX-License-Identifier: 0BSD */
#include "ms_sorting.h"

#include "ms_summary.h"

void ms_interpolate_keys(const int32_t *x, int32_t channels, int32_t keys, const int32_t *places,
                         int32_t count, float *out) {
  for (; count > 0; --count, ++places) {
    const int32_t fourths = *places & 3;
    const float share = 0.25f * (float)fourths;
    for (int32_t at = *places >> 2, end = at + channels * keys; at != end; at += keys) {
      const float below = ms_value_of(x[at]);
      /* Adding zero turns -0 into 0, which would otherwise sort apart. */
      *out++ = below + (fourths != 0 ? (ms_value_of(x[at + 1]) - below) * share : 0.0f);
    }
  }
}
