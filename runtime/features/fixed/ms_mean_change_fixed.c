/* SPDX-License-Identifier: 0BSD */
#include "ms_fixed_math.h"

void ms_mean_change_fixed(const int16_t *x, int32_t length, int32_t channels, float *out) {
  const float share = ms_ratio(1.0f, (float)(length - 1));
  for (int32_t c = 0; c < channels; ++c, x += MS_FIXED_HEADER + length) {
    const int16_t *samples = x + MS_FIXED_HEADER;
    int32_t sum = 0, last = samples[0];
    for (const int16_t *at = samples + (length & 1); at != samples + length; at += 2) {
      sum += ms_size(at[0] - last) + ms_size(at[1] - at[0]);
      last = at[1];
    }
    out[c] = (float)sum * share * ms_field(x, MS_FIXED_UNIT);
  }
}
