/* SPDX-License-Identifier: 0BSD */
#include "ms_int8.h"

void ms_add_s8(const ms_add_t *add, const int8_t *a, int32_t count, const int8_t *b, int32_t period,
               int8_t *out) {
  const ms_add_t p = *add; /* Stores to out cannot alias this copy. */
  for (const int8_t *end = a + count; a != end;) {
    for (int32_t i = 0; i < period; ++i) {
      const int32_t sum = ms_scale_down((*a++ - p.a_zero) * p.a_step, p.a_multiplier, p.a_shift) +
                          ms_scale_down((b[i] - p.b_zero) * p.b_step, p.b_multiplier, p.b_shift) * p.b_sign;
      *out++ = ms_saturate(ms_scale_down(2 * sum, p.out_multiplier, p.out_shift) + p.out_zero);
    }
  }
}
