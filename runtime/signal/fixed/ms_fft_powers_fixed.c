/* SPDX-License-Identifier: 0BSD */
#include "ms_fixed_fft.h"

#if !MS_M0

static inline uint32_t power(uint32_t re, uint32_t im) {
  re = ms_shifted(re, 15);
  im = ms_shifted(im, 15);
  return re * re + im * im;
}

/* Bins k and size / 2 - k come from the same two values. The constants round the powers' shifts. */
void ms_fft_powers_fixed(uint32_t *z, int32_t size, const int32_t *twiddles) {
  for (uint32_t *low = z, *high = z + size; low <= high; low += 2, high -= 2) {
    const ms_fixed_complex_t a = {ms_shifted(low[0], 1), ms_shifted(low[1], 1)},
                             b = {ms_shifted(high[0], 1), ms_shifted(high[1], 1)};
    const ms_fixed_complex_t even = {a.re + b.re + (1 << 14) - MS_FFT_BIAS, a.im - b.im + (1 << 14)};
    const ms_fixed_complex_t odd = ms_twiddled(a.im + b.im, b.re - a.re, *twiddles++);
    low[0] = power(even.re + odd.re, even.im + odd.im);
    high[0] = power(even.re - odd.re, even.im - odd.im);
  }
}

#endif
