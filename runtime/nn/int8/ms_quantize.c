/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_int8.h"

static inline int32_t rounded_quotient(float x, float scale) {
  float steps = x / scale;
  steps = steps < 256.0f ? steps : 256.0f;
  steps = steps > -256.0f ? steps : -256.0f;
  /* Doubling is exact, so this rounds ties away from zero with no error of its own. */
  return (int32_t)(2.0f * steps) - (int32_t)steps;
}

/* A division takes many cycles, so this multiplies by the reciprocal. Adding OFFSET leaves the product, plus
 * a half, in the low bits of a float, with 12 fractional bits. That is within one bit of the quotient, so
 * only a value that is next to a tie, or far out of range, needs the division. */
#define OFFSET (3072.5f + 0x2p-12f)

void ms_quantize(const float *x, int32_t count, float scale, int32_t zero, int8_t *out) {
  const float reciprocal = 1.0f / scale;
  for (const float *end = x + count; x != end; ++x) {
    const uint32_t fixed = ms_bits(*x * reciprocal + OFFSET) - ms_bits(2048.0f);
    if (MS_RARELY(fixed >> 23 != 0) || MS_RARELY((fixed & 0xFFC) == 0)) {
      *out++ = ms_saturate(rounded_quotient(*x, scale) + zero);
    } else {
      *out++ = ms_saturate((int32_t)(fixed >> 12) + (zero - 1024));
    }
  }
}
