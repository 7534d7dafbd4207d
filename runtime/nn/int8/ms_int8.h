/* SPDX-License-Identifier: 0BSD */
/* These int8 kernels use TFLite Micro's arithmetic: a real value is scale * (q - zero point). */
#ifndef MS_INT8_H
#define MS_INT8_H

#include "ms_conv.h"

/* Assembly kernels need GCC or Clang. Before version 11, GCC cannot keep a stack canary out of one. */
#if !defined(__GNUC__) || !defined(__ARMEL__) || \
    (defined(__SSP_ALL__) && !defined(__clang__) && __GNUC__ < 11)
#define MS_ASSEMBLY 0
#else
#define MS_ASSEMBLY 1
#endif

/* The Cortex-M4, M7 and M33 multiply two pairs of 16-bit values in one instruction. Their kernels load words
 * from any address, so -mno-unaligned-access chooses the plain ones. */
#if MS_ASSEMBLY && defined(__ARM_FEATURE_SIMD32) && defined(__thumb2__) && defined(__ARM_FEATURE_UNALIGNED)
#define MS_DSP 1
#else
#define MS_DSP 0
#endif

/* The Cortex-M0 and M0+ have no product wider than 32 bits. */
#if MS_ASSEMBLY && defined(__ARM_ARCH_6M__)
#define MS_M0 1
#else
#define MS_M0 0
#endif

/* Multiplies by multiplier * 2^(shift - 31), rounding twice: the product with ties up, then the shift with
 * ties away from zero. */
static inline int32_t ms_rescale(int32_t x, int32_t multiplier, int32_t shift) {
  if (shift >= 0) return (int32_t)(((int64_t)(int32_t)((uint32_t)x << shift) * multiplier + (1 << 30)) >> 31);
  const int32_t product = (int32_t)(((int64_t)x * multiplier + (1 << 30)) >> 31);
  return (((product + (product >> 31)) >> ~shift) + 1) >> 1;
}

/* Sums wrap around in 32 bits, as those of TFLite Micro do. */
static inline int32_t ms_wrapping_add(int32_t a, int32_t b) { return (int32_t)((uint32_t)a + (uint32_t)b); }

#if MS_DSP

static inline int8_t ms_saturate(int32_t x) {
  __asm__("ssat %0, #8, %0" : "+r"(x));
  return (int8_t)x;
}

static inline int32_t ms_add_high_product(int32_t sum, int32_t a, int32_t b) {
  __asm__("smmlar %0, %1, %2, %0" : "+r"(sum) : "r"(a), "r"(b));
  return sum;
}

#else

static inline int8_t ms_saturate(int32_t x) { return (int8_t)ms_clamped(x, -128, 127); }

/* Adds the rounded upper half of a * b to the sum. b is not negative. */
static inline int32_t ms_add_high_product(int32_t sum, int32_t a, int32_t b) {
#if MS_M0
  /* Multiplying 16-bit halves takes a third of the time of the compiler's own routine. */
  const uint32_t a_low = (uint16_t)a, b_low = (uint16_t)b;
  const int32_t a_high = a >> 16, b_high = b >> 16;
  const int32_t middle = a_high * (int32_t)b_low + (int32_t)(a_low * b_low >> 16);
  const uint32_t rest = a_low * (uint32_t)b_high + (uint16_t)middle + 0x8000u;
  return sum + a_high * b_high + (middle >> 16) + (int32_t)(rest >> 16);
#else
  return sum + (int32_t)(((int64_t)a * b + 0x80000000) >> 32);
#endif
}

#endif

/* Computes ms_rescale in fewer instructions. The shift must be negative, and `twice` is 2 * x. */
static inline int32_t ms_scale_down(int32_t twice, int32_t multiplier, int32_t shift) {
  return ((ms_add_high_product(twice >> 31, twice, multiplier) >> ~shift) + 1) >> 1;
}

/* Element-wise kernels repeat b's `period` values along a's `count`, and may write over either input. */
typedef struct {
  int32_t a_zero, a_step, a_multiplier,
      a_shift; /* `step` is twice the value of one int8 step, and the shifts are negative. */
  int32_t b_zero, b_step, b_multiplier, b_shift;
  int32_t b_sign; /* A sign of -1 subtracts b. */
  int32_t out_zero, out_multiplier, out_shift;
} ms_add_t;

void ms_add_s8(const ms_add_t *add, const int8_t *a, int32_t count, const int8_t *b, int32_t period,
               int8_t *out);

typedef struct {
  int32_t a_zero, b_zero, out_zero, multiplier, shift;
} ms_multiply_t;

void ms_multiply_s8(const ms_multiply_t *multiply, const int8_t *a, int32_t count, const int8_t *b,
                    int32_t period, int8_t *out);
void ms_clamp_s8(const int8_t *x, int32_t count, int32_t low, int32_t high, int8_t *out);
/* Maps each byte, signed or unsigned, through a table of 256. */
void ms_lookup(const void *x, int32_t count, const void *table, void *out);

typedef struct {
  int32_t in_zero, out_zero, multiplier, shift; /* The multiplier includes the division by the length. */
} ms_mean_t;

void ms_mean_s8(const ms_mean_t *mean, const int8_t *x, int32_t length, int32_t channels, int8_t *out);
void ms_max_pool_s8(const ms_conv_t *pool, const int8_t *x, int8_t *out);
void ms_average_pool_s8(const ms_conv_t *pool, const int8_t *x, int8_t *out);

/* exps[d] is the exponential of an input d below the largest, in 31 fractional bits, and 0 from `reach` on.
 * out may be x. */
void ms_softmax_s8(const int8_t *x, int32_t count, const int32_t *exps, int32_t reach, int8_t *out);

/* Computes ms_closeness for an input and prototypes that share one scale and zero point. */
void ms_closeness_s8(const int8_t *x, int32_t depth, const int8_t *prototypes, int32_t count, float scale,
                     float *out);

/* out may be x. */
void ms_quantize(const float *x, int32_t count, float scale, int32_t zero, int8_t *out);
void ms_dequantize(const int8_t *x, int32_t count, float scale, int32_t zero, float *out);

#endif
