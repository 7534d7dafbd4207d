/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_front_ends.h"

/* Even samples are the real parts and odd ones the imaginary parts of a transform of half the size. Indices
 * here count floats. */
typedef struct {
  float re, im;
} complex_t;

static inline complex_t load(const float *z) {
  const complex_t value = {z[0], z[1]};
  return value;
}

static inline void store(float *z, float re, float im) {
  z[0] = re;
  z[1] = im;
}

static inline void swap(float *a, float *b) {
  const complex_t from_a = load(a), from_b = load(b);
  store(a, from_b.re, from_b.im);
  store(b, from_a.re, from_a.im);
}

/* Returns the cosine and sine of 2 pi k / size, up to three quarters of a turn. */
static inline complex_t angle(const float *cosines, int32_t size, int32_t k) {
  const int32_t quarter = size >> 2;
  const complex_t value = {cosines[k <= 2 * quarter ? k : size - k],
                           cosines[k < quarter ? quarter - k : k - quarter]};
  return value;
}

static inline complex_t turned_back(complex_t z, complex_t by) {
  const complex_t value = {by.re * z.re + by.im * z.im, by.re * z.im - by.im * z.re};
  return value;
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

static inline void butterfly(float *z, int32_t span, complex_t b, complex_t c, complex_t d) {
  const complex_t sum = {z[0] + b.re, z[1] + b.im}, difference = {z[0] - b.re, z[1] - b.im};
  const complex_t odd_sum = {c.re + d.re, c.im + d.im}, odd_difference = {c.re - d.re, c.im - d.im};
  store(z, sum.re + odd_sum.re, sum.im + odd_sum.im);
  store(z + span, difference.re + odd_difference.im, difference.im - odd_difference.re);
  store(z + 2 * span, sum.re - odd_sum.re, sum.im - odd_sum.im);
  store(z + 3 * span, difference.re - odd_difference.im, difference.im + odd_difference.re);
}

/* The FFT is radix 4, with one radix-2 pass first if the number of values is not a power of 4. */
static void transform(float *z, int32_t size, const float *cosines) {
  int32_t span = 2;
  if (size & 0x55555555) {
    for (float *at = z; at != z + size; at += 4) {
      const complex_t a = load(at), b = load(at + 2);
      store(at, a.re + b.re, a.im + b.im);
      store(at + 2, a.re - b.re, a.im - b.im);
    }
    span = 4;
  }
  for (int32_t step = size >> (span == 2 ? 2 : 3); span < size; span *= 4, step >>= 2) {
    for (float *at = z; at != z + size; at += 4 * span)
      butterfly(at, span, load(at + span), load(at + 2 * span), load(at + 3 * span));
    for (int32_t j = 2, k = step; j < span; j += 2, k += step) {
      const complex_t once = angle(cosines, size, k), twice = angle(cosines, size, 2 * k),
                      thrice = angle(cosines, size, 3 * k);
      for (int32_t i = j; i < size; i += 4 * span) {
        float *at = z + i;
        butterfly(at, span, turned_back(load(at + span), twice), turned_back(load(at + 2 * span), once),
                  turned_back(load(at + 3 * span), thrice));
      }
    }
  }
}

static inline float half_norm(float re, float im) { return (re * re + im * im) * 0.5f; }

void ms_fft_power(float *z, int32_t size, const float *cosines, float *out, int32_t stride) {
  const int32_t half = size >> 1, quarter = size >> 2;
  reverse_bits(z, size);
  transform(z, size, cosines);

  /* Rows k and half - k come from the same two values. Both parts below are doubled. */
  for (int32_t k = 0; k <= quarter; ++k) {
    const complex_t a = load(z + 2 * k), b = load(z + ((size - 2 * k) & (size - 1)));
    const complex_t even = {a.re + b.re, a.im - b.im}, unturned = {a.im + b.im, b.re - a.re};
    const complex_t by = {cosines[k], cosines[quarter - k]}, odd = turned_back(unturned, by);
    out[k * stride] = half_norm(even.re + odd.re, even.im + odd.im);
    out[(half - k) * stride] = half_norm(even.re - odd.re, even.im - odd.im);
  }
}
