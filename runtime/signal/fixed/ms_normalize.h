/* SPDX-License-Identifier: 0BSD */
/* These helpers find a number's leading bit, also on cores with no instruction for that. */
#ifndef MS_NORMALIZE_H
#define MS_NORMALIZE_H

#include "ms_math.h"

/* A positive number is mantissa / 2^shift, where the mantissa's highest bit is set. */
typedef struct {
  uint32_t mantissa;
  int32_t shift;
} ms_normalized_t;

static inline ms_normalized_t ms_normalized(uint32_t x) {
#if defined(__GNUC__) && (defined(__ARM_FEATURE_CLZ) || defined(__x86_64__))
  const int32_t shift = __builtin_clz(x | 1);
  x <<= shift;
#else
  int32_t shift = 0;
  if (x >> 16 == 0) x <<= 16, shift += 16;
  if (x >> 24 == 0) x <<= 8, shift += 8;
  if (x >> 28 == 0) x <<= 4, shift += 4;
  if (x >> 30 == 0) x <<= 2, shift += 2;
  if (x >> 31 == 0) x <<= 1, shift += 1;
#endif
  const ms_normalized_t result = {x, shift};
  return result;
}

/* Returns |x|, or one less if x is negative. */
static inline uint32_t ms_rough_abs(int32_t x) { return (uint32_t)(x ^ (x >> 31)); }

/* Returns x * 2^exponent, rounded toward zero. A result too small to be normal is 0. */
static inline float ms_scaled_to_float(int32_t x, int32_t exponent) {
  const uint32_t sign = (uint32_t)(x >> 31);
  const ms_normalized_t size = ms_normalized(((uint32_t)x ^ sign) - sign);
  /* The mantissa's leading bit adds one to this. */
  const int32_t biased = exponent + 157 - size.shift;
  return ms_from_bits(x == 0 || biased < 0 ? 0
                                           : (sign << 31) + ((uint32_t)biased << 23) + (size.mantissa >> 8));
}

#endif
