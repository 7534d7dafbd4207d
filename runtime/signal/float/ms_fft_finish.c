/* SPDX-License-Identifier: 0BSD */
#include "ms_fft.h"

/* Below this size, ms_fft_last_stage repeats too much work for its first and last butterflies to gain. */
#define SMALLEST_FUSED 128

static void put_all_powers(const float *z, int32_t size, const float *cosines, float *out, int32_t stride) {
  const float *low = z, *high = z, *sine = cosines + (size >> 2);
  for (int32_t rising = 0, falling = (size >> 1) * stride; rising <= falling;
       rising += stride, falling -= stride) {
    ms_put_powers(ms_complex_at(low), ms_complex_at(high), cosines[(low - z) >> 1], sine[-((low - z) >> 1)],
                  out + rising, out + falling);
    low += 2;
    high = z + size - (low - z);
  }
}

void ms_fft_finish(float *z, int32_t size, const float *cosines, float *out, int32_t stride) {
  if (size == 4) {
    const ms_complex_t a = ms_complex_at(z), b = ms_complex_at(z + 2);
    ms_put_complex(z, ms_complex(a.re + b.re, a.im + b.im));
    ms_put_complex(z + 2, ms_complex(a.re - b.re, a.im - b.im));
  }
  const int32_t first = size & MS_RADIX_2_SIZES ? 2 : 3, end = size < SMALLEST_FUSED ? size : size >> 2;
  for (int32_t span = 1 << first, step = size >> (first + 1); span < end; span *= 4, step >>= 2)
    ms_fft_stage(z, size, span, cosines, step);
  if (size < SMALLEST_FUSED) {
    put_all_powers(z, size, cosines, out, stride);
  } else {
    ms_fft_last_stage(z, size, cosines, out, stride);
  }
}
