/* SPDX-License-Identifier: 0BSD */
#include "ms_packed_fft.h"

#if !MS_DSP

/* The four quarters of a group are separate arguments, so that a host's compiler can vectorise this. Adding
 * MS_PACKED_ONE to the first input rounds all four results. */
static void butterflies(uint32_t *MS_RESTRICT first, uint32_t *MS_RESTRICT second,
                        uint32_t *MS_RESTRICT third, uint32_t *MS_RESTRICT fourth, int32_t span,
                        const int32_t *twiddles) {
  for (int32_t j = 0; j < span; ++j) {
    const ms_fixed_complex_t a = {(uint32_t)((ms_lower(first[j]) + 1) * MS_PACKED_ONE),
                                  (uint32_t)((ms_upper(first[j]) + 1) * MS_PACKED_ONE)};
    const ms_fixed_complex_t b = ms_packed_product(second[j], twiddles[2 * span + j]),
                             c = ms_packed_product(third[j], twiddles[span + j]),
                             d = ms_packed_product(fourth[j], twiddles[j]);
    const ms_fixed_complex_t sum = {a.re + b.re, a.im + b.im}, difference = {a.re - b.re, a.im - b.im};
    const ms_fixed_complex_t odd_sum = {c.re + d.re, c.im + d.im},
                             odd_difference = {c.re - d.re, c.im - d.im};
    first[j] = ms_upper_halves(sum.re + odd_sum.re, sum.im + odd_sum.im);
    second[j] = ms_upper_halves(difference.re + odd_difference.im, difference.im - odd_difference.re);
    third[j] = ms_upper_halves(sum.re - odd_sum.re, sum.im - odd_sum.im);
    fourth[j] = ms_upper_halves(difference.re - odd_difference.im, difference.im + odd_difference.re);
  }
}

void ms_packed_stage(uint32_t *z, int32_t count, int32_t span, const int32_t *twiddles) {
  for (const uint32_t *end = z + count; z != end; z += 4 * span)
    butterflies(z, z + span, z + 2 * span, z + 3 * span, span, twiddles);
}

#endif
