/* SPDX-License-Identifier: 0BSD */
/* This float arithmetic gives the same bits everywhere. Every file that computes in float includes this
 * first. The C library's functions differ between vendors, so none is used. */
#ifndef MS_MATH_H
#define MS_MATH_H

/* Every operation must round as it is written. A fused multiply-add rounds once where the host rounds twice,
 * and -ffast-math, which -Ofast includes, reorders sums. GCC can turn both off for one file. */
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC optimize("no-fast-math", "no-unsafe-math-optimizations", "no-associative-math")
#pragma GCC optimize("no-reciprocal-math", "no-finite-math-only", "signed-zeros", "fp-contract=off")
#elif defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) || defined(_M_FP_FAST)
#error "-ffast-math and -Ofast change this model's outputs. Add -fno-fast-math for its files."
#else
#pragma STDC FP_CONTRACT OFF
/* No macro reveals Clang's -ffp-contract=fast or -fassociative-math, and they override the standard
 * pragma. But Clang neither fuses nor reorders operations that may trap. */
#if defined(__clang__) && __clang_major__ >= 14 &&                                          \
    (defined(__arm__) || defined(__aarch64__) || defined(__riscv) || defined(__x86_64__) || \
     defined(__i386__))
#pragma clang fp exceptions(maytrap) reassociate(off)
#endif
#endif

#if defined(__FLT_EVAL_METHOD__) && (__FLT_EVAL_METHOD__ == 1 || __FLT_EVAL_METHOD__ == 2)
#error "Excess float precision changes this model's outputs. On x86, add -msse2 -mfpmath=sse for its files."
#endif

#include <stdint.h>

/* MS_RARELY moves a branch out of a loop's way. MS_OPAQUE hides a variable's value from the compiler, which
 * then keeps it in one register and derives no others from it. Neither changes a result. */
#ifdef __GNUC__
#define MS_RARELY(condition) __builtin_expect((condition) != 0, 0)
#else
#define MS_RARELY(condition) (condition)
#endif
#if defined(__GNUC__) && defined(__arm__)
#define MS_OPAQUE(variable) __asm__ volatile("" : "+r"(variable))
#else
#define MS_OPAQUE(variable) (void)(variable)
#endif

typedef union {
  float value;
  uint32_t bits;
} ms_float_bits_t;

static inline uint32_t ms_bits(float x) {
  ms_float_bits_t number;
  number.value = x;
  return number.bits;
}

static inline float ms_from_bits(uint32_t bits) {
  ms_float_bits_t number;
  number.bits = bits;
  return number.value;
}

/* Returns log(x) to within 2 units in the last place, for positive normal x. */
float ms_log(float x);
/* Returns exp(x) to within 2 units in the last place, for x <= 0. Results too small to be normal are 0. */
float ms_exp(float x);
/* Returns the square root of a normal x in integer arithmetic. It rounds correctly, as an FPU's
 * instruction does. */
float ms_soft_sqrt(float x);

/* Returns the square root of a finite x. Anything below the smallest normal number gives 0. */
static inline float ms_sqrt(float x) {
  if (MS_RARELY(x < 0x1p-126f)) return 0.0f;
#if defined(__GNUC__) && defined(__arm__) && defined(__ARM_FP)
  __asm__("vsqrt.f32 %0, %0" : "+t"(x));
#elif defined(__GNUC__) && defined(__x86_64__)
  __asm__("sqrtss %0, %0" : "+x"(x));
#else
  x = ms_soft_sqrt(x);
#endif
  return x;
}

static inline float ms_abs(float x) {
#ifdef __GNUC__
  return __builtin_fabsf(x);
#else
  return ms_from_bits(ms_bits(x) & 0x7FFFFFFFu);
#endif
}

static inline float ms_lesser(float a, float b) { return a < b ? a : b; }
static inline float ms_greater(float a, float b) { return a > b ? a : b; }

/* Ratios such as skew are defined as 0 where the signal does not vary. */
static inline float ms_ratio(float above, float below) { return below >= 0x1p-126f ? above / below : 0.0f; }

#endif
