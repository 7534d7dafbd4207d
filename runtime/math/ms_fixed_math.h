/* SPDX-License-Identifier: 0BSD */
/* The fixed-point kernels share these helpers. */
#ifndef MS_FIXED_MATH_H
#define MS_FIXED_MATH_H

#include "ms_math.h"

#include "ms_fixed.h"

/* Writes one channel of a fixed-point signal, from values within +-2^28 that each stand for value * unit. */
void ms_fix_channel(const int32_t *x, int32_t length, float unit, int16_t *out);
/* Returns the sum of products. */
float ms_dot_fixed(const int16_t *a, const int16_t *b, int32_t length);
/* Converts to a float that is accurate to at least 22 bits. The compiler's own conversion would link the
 * double-precision library. */
float ms_wide_to_float(int64_t x);
/* Returns log2(x) with 15 fractional bits, for positive normal x. */
int32_t ms_log2_fixed(float x);
/* Returns the length of a vector, rounded down, for components up to 2^21. */
int32_t ms_norm_fixed(uint32_t x, uint32_t y, uint32_t z);

/* This holds a sum of up to 2^16 terms in two registers. It needs no carry flag, which RV32 lacks. */
typedef struct {
  uint32_t wrapped;
  int32_t coarse;
} ms_sum_t;

static inline void ms_sum_add(ms_sum_t *sum, int32_t term) {
  sum->wrapped += (uint32_t)term;
  sum->coarse += term >> 16;
}

static inline int64_t ms_sum_total(ms_sum_t sum) {
  return (int64_t)sum.coarse * 65536 + (sum.wrapped - ((uint32_t)sum.coarse << 16));
}

/* Decodes a power of a fixed-point spectrum, in steps of 2^-16 of its unit. */
static inline int64_t ms_fine_power(int32_t code) {
  return code < 0 ? code - INT32_MIN : (int64_t)code << 16;
}

static inline float ms_field(const int16_t *channel, int32_t offset) {
  return ms_from_bits((uint32_t)(uint16_t)channel[offset] << 16 | (uint16_t)channel[offset + 1]);
}

static inline float ms_sample_value(const int16_t *channel, float sample) {
  return ms_field(channel, MS_FIXED_MEAN) + sample * ms_field(channel, MS_FIXED_UNIT);
}

static inline float ms_power_of_two(int32_t exponent) {
  return ms_from_bits((uint32_t)(exponent + 127) << 23);
}

/* Returns the largest of `top` and the biased exponents of one channel. */
static inline int32_t ms_top_exponent(const float *x, int32_t length, int32_t channels, int32_t top) {
  uint32_t largest = (uint32_t)top << 24;
  for (int32_t i = 0; i != length * channels; i += channels) {
    if (ms_bits(x[i]) << 1 > largest) largest = ms_bits(x[i]) << 1;
  }
  return (int32_t)(largest >> 24);
}

/* Returns |x|, aligned to the exponent `top`. The result has 28 bits if x has that exponent or a larger
 * one. */
static inline uint32_t ms_aligned_size(float x, int32_t top) {
  const int32_t shift = top - (int32_t)(ms_bits(x) << 1 >> 24);
  const uint32_t mantissa = (ms_bits(x) << 8 | 0x80000000u) >> 4;
  if ((uint32_t)shift < 32) return mantissa >> shift;
  return shift < 0 ? mantissa : 0;
}

static inline int32_t ms_aligned(float x, int32_t top) {
  const int32_t size = (int32_t)ms_aligned_size(x, top);
  return ms_bits(x) >> 31 ? -size : size;
}

static inline int32_t ms_size(int32_t x) { return x < 0 ? -x : x; }

/* Quantises an aligned reading, using its channel's row of the table of ms_scale_floats. */
static inline int8_t ms_scaled_int8(int32_t x, const int32_t *row, int32_t base) {
  x = x < row[1] ? row[1] : x;
  x = x > row[2] ? row[2] : x;
  const uint32_t quantized = ((uint32_t)x - (uint32_t)row[1]) * (uint32_t)row[3] + (uint32_t)base;
  return (int8_t)((int32_t)(quantized >> 23) - 128);
}

#endif
