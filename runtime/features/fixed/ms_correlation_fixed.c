/* SPDX-License-Identifier: 0BSD */
#include "ms_fixed_math.h"

void ms_correlation_fixed(const int16_t *x, int32_t length, const int32_t *pairs, int32_t count, float *out) {
  const int32_t step = MS_FIXED_HEADER + length;
  for (int32_t i = 0; i < count; ++i, pairs += 2) {
    const int16_t *a = x + pairs[0] * step, *b = x + pairs[1] * step;
    out[i] = ms_ratio(ms_dot_fixed(a + MS_FIXED_HEADER, b + MS_FIXED_HEADER, length),
                      ms_sqrt(ms_field(a, MS_FIXED_SQUARES) * ms_field(b, MS_FIXED_SQUARES)));
  }
}
