/* SPDX-License-Identifier: 0BSD */
#include "ms_fixed_math.h"

void ms_variance_fixed(const int16_t *x, int32_t length, int32_t channels, float *out) {
  const float share = 1.0f / (float)length;
  for (int32_t c = 0; c < channels; ++c, x += MS_FIXED_HEADER + length) {
    const float unit = ms_field(x, MS_FIXED_UNIT);
    out[c] = ms_field(x, MS_FIXED_SQUARES) * share * unit * unit;
  }
}
