/* SPDX-License-Identifier: 0BSD */
#include "ms_int8.h"

/* The input with the larger scale is rescaled by exactly a half, so that one of its steps adds this. */
#define COARSE_STEP (1 << 19)

void ms_add_s8(const ms_add_t *add, const int8_t *a, int32_t count, const int8_t *b, int32_t period,
               int8_t *out) {
  const ms_add_t p = *add; /* Stores to out cannot alias this copy. */
  const int32_t is_a_coarse = p.a_step == 8 * COARSE_STEP && p.a_multiplier == 1 << 30;
  const int32_t coarse_step = 2 * (is_a_coarse ? COARSE_STEP : COARSE_STEP * p.b_sign);
  const int32_t coarse_start = -(is_a_coarse ? p.a_zero : p.b_zero) * coarse_step;
  /* Rounding is not symmetric, so a sign applies after it. */
  const int32_t fine_sign = is_a_coarse ? 2 * p.b_sign : 2, fine_zero = is_a_coarse ? p.b_zero : p.a_zero;
  const int32_t multiplier = is_a_coarse ? p.b_multiplier : p.a_multiplier,
                shift = is_a_coarse ? p.b_shift : p.a_shift;
  /* A step's lower half is 0, which saves two products on a core with no wide ones. */
  const int32_t fine_step = (is_a_coarse ? p.b_step : p.a_step) >> 16;
  for (const int8_t *end = a + count; a != end; a += period) {
    const int8_t *coarse = is_a_coarse ? a : b, *fine = is_a_coarse ? b : a;
    for (const int8_t *stop = out + period; out != stop; ++out) {
      const int32_t rescaled = ms_scale_down((*fine++ - fine_zero) * fine_step * 65536, multiplier, shift);
      const int32_t twice = coarse_start + *coarse++ * coarse_step + rescaled * fine_sign;
      *out = ms_saturate(ms_scale_down(twice, p.out_multiplier, p.out_shift) + p.out_zero);
    }
  }
}
