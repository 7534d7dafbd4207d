/* SPDX-License-Identifier: 0BSD */
#include "ms_fixed_math.h"

void ms_fix_counts(const int16_t *x, int32_t length, int32_t channels, const float *scales, int32_t *scratch,
                   int16_t *out) {
  for (int32_t c = 0; c < channels; ++c, ++x, out += MS_FIXED_HEADER + length) {
    for (int32_t t = 0; t < length; ++t) scratch[t] = x[t * channels] * (1 << 13);
    ms_fix_channel(scratch, length, scales[c] * 0x1p-13f, out);
  }
}
