/* SPDX-License-Identifier: 0BSD */
/* The float FFT's stages share these steps. Even samples are the real parts and odd ones the imaginary parts
 * of a transform of half the size. Indices count floats. */
#ifndef MS_FFT_H
#define MS_FFT_H

#include "ms_math.h"

#include "ms_front_ends.h"
#include "ms_steps.h"

/* Each step with a _dsp.c file has this assembly for a core with an FPU, and plain C that gives the same
 * bits. */
#if MS_DSP && defined(__ARM_FP)
#define MS_FLOAT_ASSEMBLY 1
#else
#define MS_FLOAT_ASSEMBLY 0
#endif

typedef struct {
  float re, im;
} ms_complex_t;

typedef struct {
  ms_complex_t a, b, c, d;
} ms_four_t;

static inline ms_complex_t ms_complex(float re, float im) {
  const ms_complex_t value = {re, im};
  return value;
}

static inline ms_complex_t ms_complex_at(const float *z) { return ms_complex(z[0], z[1]); }

static inline void ms_put_complex(float *z, ms_complex_t value) {
  z[0] = value.re;
  z[1] = value.im;
}

static inline void ms_put_four(float *z, int32_t span, ms_four_t values) {
  ms_put_complex(z, values.a);
  ms_put_complex(z + span, values.b);
  ms_put_complex(z + 2 * span, values.c);
  ms_put_complex(z + 3 * span, values.d);
}

/* Multiplies z by the conjugate of `by`. */
static inline ms_complex_t ms_turned_back(ms_complex_t z, ms_complex_t by) {
  return ms_complex(by.re * z.re + by.im * z.im, by.re * z.im - by.im * z.re);
}

/* Computes two radix-2 butterflies, which are also the first half of a radix-4 one. */
static inline ms_four_t ms_two_butterflies(ms_complex_t a, ms_complex_t b, ms_complex_t c, ms_complex_t d) {
  const ms_four_t result = {{a.re + b.re, a.im + b.im},
                            {a.re - b.re, a.im - b.im},
                            {c.re + d.re, c.im + d.im},
                            {c.re - d.re, c.im - d.im}};
  return result;
}

/* Computes the second half of a radix-4 butterfly. */
static inline ms_four_t ms_crossed(ms_four_t x) {
  const ms_four_t result = {{x.a.re + x.c.re, x.a.im + x.c.im},
                            {x.b.re + x.d.im, x.b.im - x.d.re},
                            {x.a.re - x.c.re, x.a.im - x.c.im},
                            {x.b.re - x.d.im, x.b.im + x.d.re}};
  return result;
}

/* Computes the first stage for four neighbours in bit-reversed order, in a transform of size 8 or more. */
static inline void ms_first_stage(float *z, int32_t size, ms_complex_t a, ms_complex_t b, ms_complex_t c,
                                  ms_complex_t d) {
  ms_four_t values = ms_two_butterflies(a, b, c, d);
  if (!(size & MS_RADIX_2_SIZES)) values = ms_crossed(values);
  ms_put_four(z, 2, values);
}

static inline float ms_half_norm(float re, float im) { return (re * re + im * im) * 0.5f; }

/* Bins k and size / 2 - k come from the same two values. Both parts below are doubled. */
static inline void ms_put_powers(ms_complex_t a, ms_complex_t b, float cosine, float sine, float *low,
                                 float *high) {
  const ms_complex_t even = ms_complex(a.re + b.re, a.im - b.im);
  const ms_complex_t odd = ms_turned_back(ms_complex(a.im + b.im, b.re - a.re), ms_complex(cosine, sine));
  *low = ms_half_norm(even.re + odd.re, even.im + odd.im);
  *high = ms_half_norm(even.re - odd.re, even.im - odd.im);
}

/* Tapers a frame of ms_log_bands_counts and computes the first stage, for a size of 8 or more. */
void ms_fft_start_counts(const ms_framing_t *framing, const int16_t *x, const float *taper,
                         const uint16_t *order, float *z);
/* Computes one radix-4 stage, whose butterflies' inputs are `span` apart. Its twiddle factors are `step`
 * apart in `cosines`. */
void ms_fft_stage(float *z, int32_t size, int32_t span, const float *cosines, int32_t step);
/* Computes the last stage and the results of ms_fft_power. */
void ms_fft_last_stage(const float *z, int32_t size, const float *cosines, float *out, int32_t stride);
/* Does what remains of ms_fft_power after the first stage. Size 4 has no first stage. */
void ms_fft_finish(float *z, int32_t size, const float *cosines, float *out, int32_t stride);

/* Computes each band's mean, from powers that are two apart. */
void ms_band_means(const float *power, int32_t bands, const int32_t *spans, const float *shapes, float *out);
/* Computes the log bands of one frame, from powers that are two apart and are multiplied by `gain`. */
void ms_frame_bands(const float *power, int32_t bands, const int32_t *spans, const float *shapes, float gain,
                    float floor_power, float *out);

#endif
