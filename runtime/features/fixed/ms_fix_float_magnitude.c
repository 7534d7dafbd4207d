/* SPDX-License-Identifier: 0BSD */
#include "ms_fixed_math.h"

void ms_fix_float_magnitude(const float *x, int32_t length, int32_t channels, const int32_t *axes,
                            int32_t sensors, int32_t *scratch, int16_t *out) {
  for (; sensors > 0; --sensors, axes += 3, out += MS_FIXED_HEADER + length) {
    int32_t top = MS_LOWEST_TOP;
    for (int32_t i = 0; i < 3; ++i) top = ms_top_exponent(x + axes[i], length, channels, top);
    top += 7; /* This reduces the readings from 28 bits to 21. */
    const float *row = x;
    for (int32_t t = 0; t < length; ++t, row += channels) {
      scratch[t] = 64 * ms_norm_fixed(ms_aligned_size(row[axes[0]], top), ms_aligned_size(row[axes[1]], top),
                                      ms_aligned_size(row[axes[2]], top));
    }
    ms_fix_channel(scratch, length, ms_power_of_two(top - 6 - MS_TOP_BIAS), out);
  }
}
