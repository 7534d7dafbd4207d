/* SPDX-License-Identifier: 0BSD */
#include "ms_fft.h"

static inline void swap(float *a, float *b) {
  const ms_complex_t from_a = ms_complex_at(a), from_b = ms_complex_at(b);
  ms_put_complex(a, from_b);
  ms_put_complex(b, from_a);
}

/* An index's lowest and highest bits trade places, so one reversed count serves four values. */
static void reverse_bits(float *z, int32_t size) {
  const int32_t half = size >> 1;
  if (size < 8) return;
  for (int32_t i = 0, j = 0; i < half; i += 4) {
    if (i < j) {
      swap(z + i, z + j);
      swap(z + i + half + 2, z + j + half + 2);
    }
    swap(z + i + 2, z + j + half);
    int32_t bit = half >> 1;
    for (; j & bit; bit >>= 1) j ^= bit;
    j |= bit;
  }
}

void ms_fft_power(float *z, int32_t size, const float *cosines, float *out, int32_t stride) {
  reverse_bits(z, size);
  if (size > 4) {
    for (float *at = z; at != z + size; at += 8) {
      ms_first_stage(at, size, ms_complex_at(at), ms_complex_at(at + 2), ms_complex_at(at + 4),
                     ms_complex_at(at + 6));
    }
  }
  ms_fft_finish(z, size, cosines, out, stride);
}
