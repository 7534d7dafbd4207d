/* SPDX-License-Identifier: 0BSD */
#include "ms_fixed_math.h"

void ms_mean_fixed(const int16_t *x, int32_t length, int32_t channels, float *out) {
  for (int32_t c = 0; c < channels; ++c, x += MS_FIXED_HEADER + length) {
    out[c] = ms_field(x, MS_FIXED_MEAN);
  }
}
