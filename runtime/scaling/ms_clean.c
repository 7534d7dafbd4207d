/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_features.h"

/* Absolute values are compared by their bits. That needs no FPU, and also holds where the compiler is told
 * that there are no NaNs. */
#define LARGEST (ms_bits(1e12f) << 1)
#define INFINITE 0xFF000000u

static uint32_t replacement(const float *x, int32_t i, int32_t count, int32_t channels, const float *out) {
  if (ms_bits(x[i]) << 1 > INFINITE && i >= channels) return ms_bits(out[i - channels]);
  while (i < count && ms_bits(x[i]) << 1 > INFINITE) i += channels;
  const uint32_t bits = i < count ? ms_bits(x[i]) : 0;
  return bits << 1 > LARGEST ? (bits & 0x80000000u) | LARGEST >> 1 : bits;
}

void ms_clean(const float *x, int32_t length, int32_t channels, float *out) {
  const int32_t count = length * channels;
  for (int32_t i = 0; i < count; ++i) {
    const uint32_t bits = ms_bits(x[i]);
    out[i] = ms_from_bits(bits << 1 <= LARGEST ? bits : replacement(x, i, count, channels, out));
  }
}
