/* SPDX-License-Identifier: 0BSD */
#include "ms_fixed_math.h"

void ms_autocorrelation_fixed(const int16_t *x, int32_t length, int32_t channels, int32_t lag, float *out) {
  for (int32_t c = 0; c < channels; ++c, x += MS_FIXED_HEADER + length) {
    const int16_t *samples = x + MS_FIXED_HEADER;
    out[c] = ms_ratio(ms_dot_fixed(samples, samples + lag, length - lag), ms_field(x, MS_FIXED_SQUARES));
  }
}
