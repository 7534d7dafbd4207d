/* SPDX-License-Identifier: 0BSD */
#include "ms_fixed_fft.h"

#if !MS_M0

void ms_fft_stage_fixed(uint32_t *z, int32_t size, int32_t span, const int32_t *twiddles) {
  for (int32_t j = 0; j < span; j += 2, twiddles += 3) {
    const int32_t thrice = twiddles[0], once = twiddles[1], twice = twiddles[2];
    for (int32_t i = j; i < size; i += 4 * span) {
      uint32_t *first = z + i, *second = first + span, *third = second + span, *fourth = third + span;
      const ms_fixed_complex_t a = {first[0], first[1]}, b = ms_twiddled(second[0], second[1], twice);
      const ms_fixed_complex_t c = ms_twiddled(third[0], third[1], once),
                               d = ms_twiddled(fourth[0], fourth[1], thrice);
      const ms_fixed_complex_t sum = {a.re + b.re, a.im + b.im}, difference = {a.re - b.re, a.im - b.im};
      const ms_fixed_complex_t odd_sum = {c.re + d.re, c.im + d.im},
                               odd_difference = {c.re - d.re, c.im - d.im};
      first[0] = sum.re + odd_sum.re, first[1] = sum.im + odd_sum.im;
      second[0] = difference.re + odd_difference.im, second[1] = difference.im - odd_difference.re;
      third[0] = sum.re - odd_sum.re, third[1] = sum.im - odd_sum.im;
      fourth[0] = difference.re - odd_difference.im, fourth[1] = difference.im + odd_difference.re;
    }
  }
}

#endif
