/* SPDX-License-Identifier: 0BSD */
#include "ms_packed_fft.h"

#if !MS_DSP

static inline uint32_t power(uint32_t re, uint32_t im) {
  return (uint32_t)(ms_upper(re) * ms_upper(re)) + (uint32_t)(ms_upper(im) * ms_upper(im));
}

/* Bins k and count - k come from the same two values. The constants round the parts to 16 bits. */
static inline void put_powers(uint32_t *low, uint32_t *high, uint32_t twiddle) {
  const uint32_t a = *low, b = *high, cosine = (uint32_t)ms_lower(twiddle),
                 sine = (uint32_t)ms_upper(twiddle);
  const ms_fixed_complex_t even = {(uint32_t)((ms_lower(a) + ms_lower(b)) * MS_PACKED_ROOT_HALF + 0x8000),
                                   (uint32_t)((ms_upper(a) - ms_upper(b)) * MS_PACKED_ROOT_HALF + 0x8000)};
  const uint32_t re = (uint32_t)(ms_upper(a) + ms_upper(b)), im = (uint32_t)(ms_lower(b) - ms_lower(a));
  const ms_fixed_complex_t odd = {cosine * re + sine * im, cosine * im - sine * re};
  *low = power(even.re + odd.re, even.im + odd.im);
  *high = power(even.re - odd.re, even.im - odd.im);
}

void ms_packed_powers(uint32_t *z, int32_t count, const int32_t *twiddles) {
  for (int32_t k = 0; 2 * k <= count; ++k) put_powers(z + k, z + count - k, (uint32_t)twiddles[k]);
}

#endif
