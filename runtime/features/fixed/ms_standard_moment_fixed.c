/* SPDX-License-Identifier: 0BSD */
#include "ms_fixed_math.h"

/* Each square drops 15 bits, so that the next product fits in 32. */
static int32_t square(int32_t x) { return ((x * x >> 14) + 1) >> 1; }

static int64_t sum_of_powers(const int16_t *x, int32_t length, int32_t order) {
  ms_sum_t sum = {0, 0};
  if (order == 3) {
    for (const int16_t *end = x + length; x != end; ++x) ms_sum_add(&sum, square(*x) * *x);
  } else {
    for (const int16_t *end = x + length; x != end; ++x) ms_sum_add(&sum, square(*x) * square(*x));
  }
  return ms_sum_total(sum);
}

void ms_standard_moment_fixed(const int16_t *x, int32_t length, int32_t channels, int32_t order, float *out) {
  const float share = 1.0f / (float)length;
  for (int32_t c = 0; c < channels; ++c, x += MS_FIXED_HEADER + length) {
    const float squares = ms_field(x, MS_FIXED_SQUARES), variance = squares * share;
    const float sum = ms_wide_to_float(sum_of_powers(x + MS_FIXED_HEADER, length, order) * 32768);
    out[c] = ms_ratio(sum, squares * (order == 3 ? ms_sqrt(variance) : variance * 0x1p-15f));
  }
}
