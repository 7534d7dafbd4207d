/* SPDX-License-Identifier: 0BSD */
#include "ms_fixed_fft.h"

#if !MS_M0

static inline uint32_t scaled(uint32_t x, int32_t up, int32_t down) { return ms_shifted(x << up, down); }

void ms_fft_first_stage_fixed(uint32_t *z, int32_t size, int32_t up, int32_t down) {
  for (const uint32_t *end = z + size; z != end; z += 8) {
    const uint32_t a_re = scaled(z[0], up, down) + MS_FFT_BIAS, a_im = scaled(z[1], up, down) + MS_FFT_BIAS;
    const uint32_t b_re = scaled(z[2], up, down), b_im = scaled(z[3], up, down);
    const uint32_t c_re = scaled(z[4], up, down), c_im = scaled(z[5], up, down);
    const uint32_t d_re = scaled(z[6], up, down), d_im = scaled(z[7], up, down);
    const ms_fixed_complex_t sum = {a_re + b_re, a_im + b_im}, difference = {a_re - b_re, a_im - b_im};
    const ms_fixed_complex_t odd_sum = {c_re + d_re, c_im + d_im},
                             odd_difference = {c_re - d_re, c_im - d_im};
    if (size & MS_RADIX_2_SIZES) {
      z[0] = sum.re, z[1] = sum.im;
      z[2] = difference.re, z[3] = difference.im;
      z[4] = odd_sum.re + MS_FFT_BIAS, z[5] = odd_sum.im + MS_FFT_BIAS;
      z[6] = odd_difference.re + MS_FFT_BIAS, z[7] = odd_difference.im + MS_FFT_BIAS;
    } else {
      z[0] = sum.re + odd_sum.re, z[1] = sum.im + odd_sum.im;
      z[2] = difference.re + odd_difference.im, z[3] = difference.im - odd_difference.re;
      z[4] = sum.re - odd_sum.re, z[5] = sum.im - odd_sum.im;
      z[6] = difference.re - odd_difference.im, z[7] = difference.im + odd_difference.re;
    }
  }
}

#endif
