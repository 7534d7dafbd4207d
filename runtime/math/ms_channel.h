/* SPDX-License-Identifier: 0BSD */
/* These helpers walk along one channel of a signal whose rows have `channels` values. */
#ifndef MS_CHANNEL_H
#define MS_CHANNEL_H

#include "ms_math.h"

/* Returns the mean of one channel. Summing offsets from the first value keeps the precision of a small
 * signal on a large offset, and gives a constant channel a variance of exactly 0. */
float ms_channel_mean(const float *x, int32_t length, int32_t channels);
/* Returns the covariance of two channels, given their means. */
float ms_comoment(const float *a, float a_mean, const float *b, float b_mean, int32_t length,
                  int32_t channels);

typedef struct {
  float a, b, c, d;
} ms_four_t;

static inline ms_four_t ms_four_at(const float *a, const float *b, const float *c, const float *d) {
#if defined(__GNUC__) && defined(__arm__) && defined(__ARM_FP)
  /* Loads overlap only when nothing lies between them, which compilers do not see to. */
  ms_four_t values;
  __asm__("vldr %0, %4\nvldr %1, %5\nvldr %2, %6\nvldr %3, %7"
          : "=t"(values.a), "=t"(values.b), "=t"(values.c), "=t"(values.d)
          : "Uv"(*a), "Uv"(*b), "Uv"(*c), "Uv"(*d));
#else
  const ms_four_t values = {*a, *b, *c, *d};
#endif
  return values;
}

/* A loop's own instructions cost as much as the work on one value, so loops take four at a time. */
static inline ms_four_t ms_four_from(const float *x, int32_t channels) {
  const float *b = x + channels, *c = b + channels;
  return ms_four_at(x, b, c, c + channels);
}

/* Returns the four values after `*at`, and leaves it at the last. */
static inline ms_four_t ms_next_four(const float **at, int32_t channels) {
  const float *first = *at + channels;
  *at = first + 3 * channels;
  return ms_four_from(first, channels);
}

#endif
