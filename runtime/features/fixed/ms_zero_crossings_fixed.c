/* SPDX-License-Identifier: 0BSD */
#include "ms_fixed_math.h"

void ms_zero_crossings_fixed(const int16_t *x, int32_t length, int32_t channels, float *out) {
  for (int32_t c = 0; c < channels; ++c, x += MS_FIXED_HEADER + length) {
    const int16_t *samples = x + MS_FIXED_HEADER;
    int32_t crossings = 0;
    /* The sign bit of the negated sample is set if the sample is above the mean. */
    for (int32_t t = 1; t < length; ++t) crossings += (-samples[t] ^ -samples[t - 1]) < 0;
    out[c] = (float)crossings;
  }
}
