/* SPDX-License-Identifier: 0BSD */
#include "ms_fixed_math.h"

static int32_t times(int32_t a, int32_t b) { return (((a * b) >> 14) + 1) >> 1; }

int32_t ms_log2_fixed(float x) {
  /* This polynomial is a least-squares fit to log2(1 + m) at the Chebyshev points. */
  const int32_t m = (int32_t)(ms_bits(x) << 9 >> 17), exponent = (int32_t)(ms_bits(x) >> 23) - 127;
  const int32_t tail = 13607 + times(m, -6341 + times(m, 1483));
  return exponent * 32768 + times(m, 47248 + times(m, -23228 + times(m, tail)));
}
