/* SPDX-License-Identifier: 0BSD */
/* These are the steps of a fixed-point spectrogram. Each one with a _m0.c or _dsp.c file also has a plain C
 * version that gives the same bits.
 *
 * Even samples are the real parts and odd ones the imaginary parts of a transform of half the size. A frame
 * is scaled once, so that the sum of its absolute values just fits in 31 bits. No bin can exceed that sum, so
 * no stage has to rescale. A value drops its lowest 12 bits only to be multiplied by a twiddle factor.
 *
 * Every value is too large by MS_FFT_BIAS, so that this shift rounds. The first stage adds the bias, and
 * later ones pass it on through the one input of each butterfly that is not multiplied. */
#ifndef MS_FIXED_FFT_H
#define MS_FIXED_FFT_H

#include "ms_fixed_front_ends.h"
#include "ms_steps.h"

enum { MS_FFT_BIAS = 1 << (MS_TWIDDLE_BITS - 1), MS_TAPER_SUM_SHIFT = 12 };

/* This is log(2), with MS_LEVEL_BITS fractional bits. */
enum { MS_LOG_2 = 45426 };

/* The parts are signed, but are held as unsigned numbers so that partial sums may wrap around. */
typedef struct {
  uint32_t re, im;
} ms_fixed_complex_t;

static inline uint32_t ms_shifted(uint32_t x, int32_t bits) { return (uint32_t)((int32_t)x >> bits); }

/* Multiplies by the conjugate of a twiddle factor, whose lower half is a cosine and upper half a sine. */
static inline ms_fixed_complex_t ms_twiddled(uint32_t re, uint32_t im, int32_t twiddle) {
  const uint32_t cosine = (uint32_t)(int16_t)twiddle, sine = (uint32_t)(twiddle >> 16);
  re = ms_shifted(re, MS_TWIDDLE_BITS);
  im = ms_shifted(im, MS_TWIDDLE_BITS);
  const ms_fixed_complex_t result = {cosine * re + sine * im, cosine * im - sine * re};
  return result;
}

/* This describes `pairs` pairs of samples, at least one, that are `stride` apart. */
typedef struct {
  const int16_t *x;
  const uint16_t *taper, *order;
  int32_t stride, pairs;
  uint32_t *z;
} ms_taper_t;

/* Writes each tapered pair as many bytes into z as its entry in `order` says. Returns the sum of the pairs'
 * absolute values, each shifted down by MS_TAPER_SUM_SHIFT. A negative value counts as one less. */
uint32_t ms_taper_fixed(const ms_taper_t *run);

/* Multiplies by 2^(up - down), adds the bias and computes the first stage. */
void ms_fft_first_stage_fixed(uint32_t *z, int32_t size, int32_t up, int32_t down);

/* Computes one radix-4 stage, whose butterflies' inputs are `span` words apart. Each of a group's span / 2
 * butterflies has three twiddle factors, for its fourth, third and second inputs. */
void ms_fft_stage_fixed(uint32_t *z, int32_t size, int32_t span, const int32_t *twiddles);

/* Replaces the real part of each bin up to size / 2 with the real transform's squared magnitude over 2^30.
 * The imaginary parts are lost. The last bin must start as a copy of the first. The twiddle factors are those
 * of 2 pi k / size, for k up to size / 4. */
void ms_fft_powers_fixed(uint32_t *z, int32_t size, const int32_t *twiddles);

/* Computes those powers for one frame, whose samples are `stride` apart. Returns the exponent of the unit
 * of the magnitudes. */
int32_t ms_frame_powers_fixed(const ms_framing_t *framing, const int16_t *x, int32_t stride,
                              const uint16_t *taper, const uint16_t *order, const int32_t *twiddles,
                              uint32_t *z);

/* Adds up at least one power, times weights that sum to 65535. */
uint64_t ms_band_sum_fixed(const uint32_t *power, const uint16_t *weights, int32_t bins, int32_t stride);

/* Computes one frame's log bands. `level` is the logarithm of the powers' unit over the floor. */
void ms_frame_bands_fixed(const uint32_t *power, int32_t stride, int32_t bands, const uint16_t *filters,
                          int32_t log_floor, int32_t level, int16_t *out);

#endif
