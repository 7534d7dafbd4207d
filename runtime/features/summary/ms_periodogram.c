/* SPDX-License-Identifier: 0BSD */
/* Even samples are the real parts and odd ones the imaginary parts of a transform of half the size. It
 * decimates in frequency, so its results lie in bit-reversed order, and they are read from there. Two of
 * each three twiddle factors are computed, which is quicker than reading a long table from flash. */
#include "ms_channel.h"

#include "ms_summary.h"
#include "ms_thumb2.h"

#if !MS_THUMB2_FPU

typedef struct {
  float re, im;
} complex_t;

static inline complex_t number(float re, float im) {
  const complex_t value = {re, im};
  return value;
}

static inline complex_t load(const float *z) { return number(z[0], z[1]); }

static inline void store(float *z, complex_t value) {
  z[0] = value.re;
  z[1] = value.im;
}

static inline complex_t plus(complex_t a, complex_t b) { return number(a.re + b.re, a.im + b.im); }
static inline complex_t minus(complex_t a, complex_t b) { return number(a.re - b.re, a.im - b.im); }

/* Multiplies by the conjugate of `by`. */
static inline complex_t turned_back(complex_t z, complex_t by) {
  return number(by.re * z.re + by.im * z.im, by.re * z.im - by.im * z.re);
}

typedef struct {
  complex_t bin0, bin2, bin1, bin3;
} four_bins_t;

static inline four_bins_t transform_four(complex_t a, complex_t b, complex_t c, complex_t d) {
  const complex_t even_sum = plus(a, c), even = minus(a, c), odd_sum = plus(b, d), odd = minus(b, d);
  const four_bins_t bins = {plus(even_sum, odd_sum), minus(even_sum, odd_sum),
                            number(even.re + odd.im, even.im - odd.re),
                            number(even.re - odd.im, even.im + odd.re)};
  return bins;
}

static inline void store_four(float *z, four_bins_t bins) {
  store(z, bins.bin0);
  store(z + 2, bins.bin2);
  store(z + 4, bins.bin1);
  store(z + 6, bins.bin3);
}

/* Splits each transform of 4 * span floats into four of `span`. The table is read `step` apart. */
static inline void split_in_four(float *z, int32_t size, int32_t span, const float *cosines, int32_t step) {
  const float *sines = cosines + (size >> 2), *end = z + span;
  for (; z != end; z += 2, cosines += step, sines -= step) {
    const complex_t once = number(*cosines, *sines);
    const float doubled = once.re + once.re;
    const complex_t twice = number(doubled * once.re - 1.0f, doubled * once.im);
    const complex_t thrice = number(doubled * twice.re - once.re, doubled * twice.im - once.im);
    int32_t i = 0;
    do {
      float *a = z + i, *b = a + span, *c = b + span, *d = c + span;
      const four_bins_t bins = transform_four(load(a), load(b), load(c), load(d));
      store(a, bins.bin0);
      store(b, turned_back(bins.bin2, twice));
      store(c, turned_back(bins.bin1, once));
      store(d, turned_back(bins.bin3, thrice));
    } while ((i += 4 * span) != size);
  }
}

static inline void transform_eight(float *z) {
  const float root_half = 0.70710678f;
  const complex_t a = load(z), b = load(z + 2), c = load(z + 4), d = load(z + 6);
  const complex_t e = load(z + 8), f = load(z + 10), g = load(z + 12), h = load(z + 14);
  const complex_t first = minus(b, f), third = minus(h, d);
  store_four(z, transform_four(plus(a, e), plus(b, f), plus(c, g), plus(d, h)));
  store_four(z + 8,
             transform_four(minus(a, e),
                            number((first.re + first.im) * root_half, (first.im - first.re) * root_half),
                            number(c.im - g.im, g.re - c.re),
                            number((third.re - third.im) * root_half, (third.re + third.im) * root_half)));
}

static inline void transform(float *z, int32_t size, const float *cosines) {
  int32_t floats = size;
  for (int32_t step = 2; floats > 16; floats >>= 2, step *= 4)
    split_in_four(z, size, floats >> 2, cosines, step);
  if (floats == 16) {
    for (float *end = z + size; z != end; z += 16) transform_eight(z);
  } else {
    for (float *end = z + size; z != end; z += 8)
      store_four(z, transform_four(load(z), load(z + 2), load(z + 4), load(z + 6)));
  }
}

static inline float norm(complex_t z) { return z.re * z.re + z.im * z.im; }

/* Counts up in bit-reversed order. `top` is the highest bit. */
static inline uint32_t next_reversed(uint32_t index, uint32_t top) {
  for (; index & top; top >>= 1) index ^= top;
  return index | top;
}

/* Bins k and size / 2 - k come from the same two values of z. This steps through those pairs from k = 1. */
typedef struct {
  const float *z, *cosine, *sine;
  uint32_t size, place;
  complex_t a, b, by;
} pairs_t;

static inline void next_pair(pairs_t *pair) {
  /* The second value's place is the complement of that of bin k - 1. */
  pair->b = load(pair->z + (pair->size - 2 - pair->place));
  pair->place = next_reversed(pair->place, pair->size >> 1);
  pair->a = load(pair->z + pair->place);
  pair->by = number(*++pair->cosine, *--pair->sine);
}

/* The last pair is bin size / 4, twice. */
static inline int32_t is_last(const pairs_t *pair) { return pair->place == 2; }

static inline void write_bins(pairs_t *pair, int32_t step, float *low, float *high) {
  do {
    next_pair(pair);
    const complex_t a = pair->a, b = pair->b, even = number(a.re + b.re, a.im - b.im);
    const complex_t odd = turned_back(number(a.im + b.im, b.re - a.re), pair->by);
    *(low += step) = norm(plus(even, odd));
    *(high -= step) = norm(minus(even, odd));
  } while (!is_last(pair));
}

/* Returns half of the largest bin. A pair's two bins are a sum and a difference of the same two terms. */
static inline float half_peak(pairs_t *pair, float most) {
  do {
    next_pair(pair);
    const float a = norm(pair->a), b = norm(pair->b),
                cross = pair->a.re * pair->b.im + pair->a.im * pair->b.re;
    most = ms_greater((a + b) + ms_abs((cross + cross) * pair->by.re + (b - a) * pair->by.im), most);
  } while (!is_last(pair));
  return most;
}

void ms_periodogram(float *z, int32_t size, const float *cosines, int32_t step, float *out) {
  transform(z, size, cosines);
  pairs_t pair = {z, cosines, cosines + (size >> 2), (uint32_t)size, 0, {0, 0}, {0, 0}, {0, 0}};
  /* The first and the last bin stand for no negative frequency, so they have half the weight of the others.
   */
  const float lowest = (z[0] + z[1]) * (z[0] + z[1]), highest = (z[0] - z[1]) * (z[0] - z[1]);
  if (step == 0) {
    const float half = half_peak(&pair, ms_greater(lowest, highest));
    *out = half + half;
    return;
  }
  float *last = out + (size >> 1) * step;
  *out = lowest + lowest;
  *last = highest + highest;
  write_bins(&pair, step, out, last);
}

#endif
