/* SPDX-License-Identifier: 0BSD */
#include "ms_fixed_math.h"

typedef struct {
  int32_t re, im;
} complex_t;

/* Multiplies by the twiddle factor c - i * s. Splitting each part into two halves keeps 30 bits with
 * 32-bit products, so no stage needs to rescale. A core with quick 64-bit products gets the same bits from
 * those. */
static inline complex_t rotated(int32_t re, int32_t im, int32_t c, int32_t s) {
#if defined(__thumb2__) || defined(__x86_64__) || defined(__aarch64__)
  const complex_t result = {(int32_t)(((int64_t)c * re + (int64_t)s * im) >> 15),
                            (int32_t)(((int64_t)c * im - (int64_t)s * re) >> 15)};
#else
  const int32_t re_high = re >> 15, im_high = im >> 15, re_low = re & 0x7FFF, im_low = im & 0x7FFF;
  const complex_t result = {c * re_high + s * im_high + ((c * re_low + s * im_low) >> 15),
                            c * im_high - s * re_high + ((c * im_low - s * re_low) >> 15)};
#endif
  return result;
}

static inline void butterfly(int32_t *a, int32_t *b, int32_t re, int32_t im) {
  const int32_t a_re = a[0], a_im = a[1];
  a[0] = a_re + re;
  a[1] = a_im + im;
  b[0] = a_re - re;
  b[1] = a_im - im;
}

/* Samples average at most 2^14 in size, so once they are divided by `size` no sum of them passes 2^29. */
static inline int32_t tapered(const int16_t *x, const int16_t *taper, int32_t t, int32_t stages) {
  return x[t] * taper[t] >> stages;
}

/* This also does the first stage, which pairs each sample with the one half a transform later. */
static void load(const int16_t *x, int32_t length, const int16_t *taper, int32_t size, int32_t stages,
                 int32_t *z) {
  const int32_t half = size >> 1;
  for (int32_t t = 0, to = 0; t < half; ++t) {
    const int32_t early = t < length ? tapered(x, taper, t, stages) : 0;
    const int32_t late = t + half < length ? tapered(x, taper, t + half, stages) : 0;
    z[to] = early + late;
    z[to + 2] = early - late;
    to ^= 1;
    if (to & 1) continue;
    int32_t bit = half;
    for (; to & bit; bit >>= 1) to ^= bit;
    to |= bit;
  }
}

static inline void turned_butterfly(int32_t *a, int32_t span, int32_t c, int32_t s) {
  const complex_t turned = rotated(a[span], a[span + 1], c, s);
  butterfly(a, a + span, turned.re, turned.im);
}

/* This is a radix-2 FFT from its second stage on. Twiddle factors of 0 and 90 degrees, which are about half
 * of those in a short transform, need no multiplication. */
static void transform(int32_t *z, const int16_t *cosines, int32_t size) {
  for (int32_t span = 4, step = size >> 2; span < size; span *= 2, step >>= 1) {
    for (int32_t *a = z; a != z + size; a += 2 * span) {
      int32_t *b = a + span, *c = a + (span >> 1), *d = c + span;
      butterfly(a, b, b[0], b[1]);
      butterfly(c, d, d[1], -d[0]);
    }
    for (int32_t j = 2, k = step; j < span; j += 2, k += step) {
      if (2 * j == span) continue;
      const int32_t c = cosines[k], s = cosines[ms_size((size >> 2) - k)];
      for (int32_t i = j; i < size; i += 2 * span) turned_butterfly(z + i, span, c, s);
    }
  }
}

/* Unpacks the half-size complex transform into the absolute real and imaginary parts of each bin, doubled.
 * Returns an upper bound on them. */
static int32_t separate(int32_t *z, const int16_t *cosines, int32_t size) {
  int32_t bound = 0;
  z[size] = z[0];
  z[size + 1] = z[1];
  for (int32_t k = 0; k <= size / 4; ++k) {
    int32_t *a = z + 2 * k, *b = z + size - 2 * k;
    const int32_t even_re = a[0] + b[0], even_im = a[1] - b[1];
    const complex_t odd = rotated(a[1] + b[1], b[0] - a[0], cosines[k], cosines[size / 4 - k]);
    bound |= a[0] = ms_size(even_re + odd.re);
    bound |= a[1] = ms_size(even_im + odd.im);
    bound |= b[0] = ms_size(even_re - odd.re);
    bound |= b[1] = ms_size(even_im - odd.im);
  }
  return bound;
}

/* Every bin but the first and the last also stands for a negative frequency, so those two are halved. */
static int32_t power_code(uint32_t re, uint32_t im, int32_t down, int32_t is_end) {
  const int32_t is_weak = (re | im) >> down < 127, up = is_weak ? 8 : 0;
  re = ((re << up >> (down - 1)) + 1) >> 1;
  im = ((im << up >> (down - 1)) + 1) >> 1;
  const int32_t power = (int32_t)(re * re + im * im) >> is_end;
  return is_weak ? power + INT32_MIN : power;
}

void ms_spectrum_fixed(const int16_t *x, int32_t length, int32_t channels, const int16_t *taper,
                       const int16_t *cosines, int32_t size, float gain, int32_t *scratch, int32_t *out) {
  const int32_t half = size / 2;
  int32_t stages = 0;
  while (1 << stages < size) ++stages;
  for (int32_t c = 0; c < channels; ++c, x += MS_FIXED_HEADER + length, out += half + 2) {
    load(x + MS_FIXED_HEADER, length, taper, size, stages, scratch);
    transform(scratch, cosines, size);
    const int32_t bound = separate(scratch, cosines, size);

    int32_t down = 1;
    while (bound >> down >= 32767) ++down;
    for (int32_t k = 0; k <= half; ++k) {
      out[1 + k] =
          power_code((uint32_t)scratch[2 * k], (uint32_t)scratch[2 * k + 1], down, k == 0 || k == half);
    }
    const float unit = ms_field(x, MS_FIXED_UNIT);
    out[0] = (int32_t)ms_bits(gain * ms_power_of_two(2 * (stages + down) - 17) * unit * unit);
  }
}
