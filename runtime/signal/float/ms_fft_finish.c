/* SPDX-License-Identifier: 0BSD */
#include "ms_fft.h"

static inline float twice_square(float x) { return (x + x) * (x + x) * 0.5f; }

/* The smallest transform has no radix-4 stage. */
static void transform_four(const float *z, float *out, int32_t stride) {
  const float even = z[0] + z[2], odd = z[1] + z[3], re = 2.0f * (z[0] - z[2]), im = 2.0f * (z[1] - z[3]);
  out[0] = twice_square(even + odd);
  out[stride] = (re * re + im * im) * 0.5f;
  out[2 * stride] = twice_square(even - odd);
}

void ms_fft_finish(float *z, int32_t size, const float *cosines, float *out, int32_t stride) {
  if (size == 4) {
    transform_four(z, out, stride);
    return;
  }
  const int32_t first = size & MS_RADIX_2_SIZES ? 2 : 3;
  for (int32_t span = 1 << first, step = size >> (first + 1); 4 * span < size; span *= 4, step >>= 2)
    ms_fft_stage(z, size, span, cosines, step);
  ms_fft_last_stage(z, size, cosines, out, stride);
}
