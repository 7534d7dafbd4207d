/* SPDX-License-Identifier: 0BSD */
#include "ms_fft.h"

#if !MS_FLOAT_ASSEMBLY

static inline ms_four_t butterfly(const float *z, int32_t span, ms_complex_t once, ms_complex_t twice,
                                  ms_complex_t thrice) {
  return ms_crossed(ms_two_butterflies(ms_complex_at(z), ms_turned_back(ms_complex_at(z + span), twice),
                                       ms_turned_back(ms_complex_at(z + 2 * span), once),
                                       ms_turned_back(ms_complex_at(z + 3 * span), thrice)));
}

/* Butterflies k and eighth - k have mirrored twiddle factors, and together they give all that eight bins
 * need. Their results therefore never go to memory. */
void ms_fft_last_stage(const float *z, int32_t size, const float *cosines, float *out, int32_t stride) {
  const int32_t span = size >> 2, eighth = size >> 3, gap = eighth * stride;
  for (int32_t k = 0; 2 * k <= eighth; ++k) {
    const ms_complex_t once = ms_complex(cosines[2 * k], cosines[span - 2 * k]),
                       twice = ms_complex(cosines[4 * k], cosines[span - 4 * k]),
                       thrice =
                           ms_complex(cosines[6 * k], cosines[6 * k < span ? span - 6 * k : 6 * k - span]);
    const ms_four_t up = butterfly(z + 2 * k, span, once, twice, thrice);
    const ms_four_t down = butterfly(z + ((span - 2 * k) & (span - 1)), span, ms_complex(once.im, once.re),
                                     ms_complex(-twice.re, twice.im), ms_complex(-thrice.im, -thrice.re));
    const float near_0 = cosines[k], near_90 = cosines[span - k];
    const float above_45 = cosines[eighth + k], below_45 = cosines[eighth - k];
    float *rising = out + k * stride, *falling = out + gap - k * stride;
    ms_put_powers(up.a, down.d, near_0, near_90, rising, falling + 3 * gap);
    ms_put_powers(down.b, up.c, near_90, near_0, falling + gap, rising + 2 * gap);
    ms_put_powers(up.b, down.c, above_45, below_45, rising + gap, falling + 2 * gap);
    ms_put_powers(down.a, up.d, below_45, above_45, falling, rising + 3 * gap);
  }
}

#endif
