/* SPDX-License-Identifier: 0BSD */
#include "ms_sorting.h"

#include "ms_summary.h"

void ms_interpolate_keys(const int32_t *x, int32_t channels, int32_t keys, const int32_t *places,
                         int32_t count, float *out) {
  for (; count > 0; --count, ++places) {
    const int32_t *below = x + (*places >> 2), fourths = *places & 3;
    const float *end = out + channels, share = 0.25f * (float)fourths;
    /* Adding zero turns -0 into 0, which would otherwise sort apart. */
    if (fourths == 0) {
      for (int32_t at = 0; out != end; at += keys) *out++ = ms_value_of(below[at]) + 0.0f;
    }
    for (int32_t at = 0; out != end; at += keys) {
      const float low = ms_value_of(below[at]), high = ms_value_of(below[at + 1]);
      *out++ = low + (high - low) * share;
    }
  }
}
