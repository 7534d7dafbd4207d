/* SPDX-License-Identifier: 0BSD */
#include "ms_fixed_math.h"

void ms_zero_crossings_fixed(const int16_t *x, int32_t length, int32_t channels, float *out) {
  for (int32_t c = 0; c < channels; ++c, x += MS_FIXED_HEADER + length) {
    const int16_t *samples = x + MS_FIXED_HEADER;
    /* The sign bit of the negated sample is set if the sample is above the mean. */
    uint32_t crossings = 0, last = (uint32_t)-samples[0];
    for (const int16_t *at = samples + (length & 1); at != samples + length; at += 2) {
      const uint32_t first = (uint32_t)-at[0], second = (uint32_t)-at[1];
      crossings += ((last ^ first) >> 31) + ((first ^ second) >> 31);
      last = second;
    }
    out[c] = (float)(int32_t)crossings;
  }
}
