/* SPDX-License-Identifier: 0BSD */
#include "ms_int8.h"

void ms_multiply_s8(const ms_multiply_t *multiply, const int8_t *a, int32_t count, const int8_t *b,
                    int32_t period, int8_t *out) {
  const ms_multiply_t p = *multiply; /* Stores to out cannot alias this copy. */
  for (const int8_t *end = a + count; a != end;) {
    for (int32_t i = 0; i < period; ++i) {
      const int32_t steps = ms_rescale((*a++ - p.a_zero) * (b[i] - p.b_zero), p.multiplier, p.shift);
      *out++ = ms_saturate(ms_wrapping_add(steps, p.out_zero));
    }
  }
}
