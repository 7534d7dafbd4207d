/* SPDX-License-Identifier: 0BSD */
#include "ms_fixed_math.h"

float ms_dot_fixed(const int16_t *a, const int16_t *b, int32_t length) {
  ms_sum_t sum = {0, 0};
  if (length & 1) ms_sum_add(&sum, a[length - 1] * b[length - 1]);
  /* Two products of 15 bits fit in 32. */
  for (int32_t t = length & ~1; (t -= 2) >= 0;) ms_sum_add(&sum, a[t] * b[t] + a[t + 1] * b[t + 1]);
  return ms_wide_to_float(ms_sum_total(sum));
}
