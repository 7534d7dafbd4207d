/* SPDX-License-Identifier: 0BSD */
#include "ms_fixed_math.h"

void ms_fix_floats(const float *x, int32_t length, int32_t channels, int32_t *scratch, int16_t *out) {
  for (int32_t c = 0; c < channels; ++c, ++x, out += MS_FIXED_HEADER + length) {
    const int32_t top = ms_top_exponent(x, length, channels, MS_LOWEST_TOP);
    for (int32_t t = 0; t < length; ++t) scratch[t] = ms_aligned(x[t * channels], top);
    ms_fix_channel(scratch, length, ms_power_of_two(top - MS_TOP_BIAS), out);
  }
}
