/* SPDX-License-Identifier: 0BSD */
#include "ms_packed_fft.h"

#if !MS_DSP

static inline uint32_t scaled(uint32_t x, int32_t factor) {
  return (uint32_t)(((int64_t)(int32_t)x * factor + 0x80000000) >> 32);
}

static inline uint32_t packed(uint32_t re, uint32_t im) { return (re & 0xFFFF) | im << 16; }

typedef struct {
  ms_fixed_complex_t sum, difference;
} butterfly_t;

static inline butterfly_t tapered_butterfly(const int16_t *a, const int16_t *b, const int32_t *taper,
                                            int32_t factor) {
  const uint32_t a_re = (uint32_t)(a[0] * ms_lower((uint32_t)taper[0])),
                 a_im = (uint32_t)(a[1] * ms_upper((uint32_t)taper[0]));
  const uint32_t b_re = (uint32_t)(b[0] * ms_lower((uint32_t)taper[1])),
                 b_im = (uint32_t)(b[1] * ms_upper((uint32_t)taper[1]));
  const butterfly_t result = {{scaled(a_re + b_re, factor), scaled(a_im + b_im, factor)},
                              {scaled(a_re - b_re, factor), scaled(a_im - b_im, factor)}};
  return result;
}

/* Padding has zeros in the taper, so it may read any pair. */
void ms_packed_start(const ms_packed_frame_t *frame) {
  const ms_packed_frame_t f = *frame; /* Stores to z cannot alias this copy. */
  const int32_t quarter = f.size >> 2, last = f.length - 2;
  for (int32_t i = 0, t = 0; 2 * i < quarter; t += f.order[i++] >> 1) {
    const butterfly_t even =
        tapered_butterfly(f.x + t, f.x + ms_smaller(t + 2 * quarter, last), f.taper + 4 * i, f.factor);
    const butterfly_t odd = tapered_butterfly(f.x + t + quarter, f.x + ms_smaller(t + 3 * quarter, last),
                                              f.taper + 4 * i + 2, f.factor);
    uint32_t *z = f.z + 4 * i;
    if (f.size & MS_RADIX_2_SIZES) {
      z[0] = packed(even.sum.re, even.sum.im);
      z[1] = packed(even.difference.re, even.difference.im);
      z[2] = packed(odd.sum.re, odd.sum.im);
      z[3] = packed(odd.difference.re, odd.difference.im);
    } else {
      z[0] = packed(even.sum.re + odd.sum.re, even.sum.im + odd.sum.im);
      z[1] = packed(even.difference.re + odd.difference.im, even.difference.im - odd.difference.re);
      z[2] = packed(even.sum.re - odd.sum.re, even.sum.im - odd.sum.im);
      z[3] = packed(even.difference.re - odd.difference.im, even.difference.im + odd.difference.re);
    }
  }
}

#endif
