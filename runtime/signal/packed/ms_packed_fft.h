/* SPDX-License-Identifier: 0BSD */
/* These are the steps of a packed spectrogram. Each has a _dsp.c file, and plain C that gives the same bits.
 *
 * A radix-4 stage halves its results, which keeps their sum of squares. By the Cauchy-Schwarz inequality, the
 * samples' sum of squares therefore bounds every stage alike, and one factor at the start prevents overflow.
 * A butterfly adds its products in 32 bits, and rounds only its results. */
#ifndef MS_PACKED_FFT_H
#define MS_PACKED_FFT_H

#include "ms_fixed_fft.h"
#include "ms_packed_bands.h"

/* C++ has no `restrict`, and an export may be built as C++. */
#ifdef __GNUC__
#define MS_RESTRICT __restrict
#else
#define MS_RESTRICT
#endif

static inline int16_t ms_lower(uint32_t word) { return (int16_t)word; }
static inline int16_t ms_upper(uint32_t word) { return (int16_t)(word >> 16); }

/* Packs the upper halves of two sums. */
static inline uint32_t ms_upper_halves(uint32_t re, uint32_t im) { return re >> 16 | (im & 0xFFFF0000u); }

/* Multiplies by the conjugate of a twiddle factor. */
static inline ms_fixed_complex_t ms_packed_product(uint32_t z, int32_t twiddle) {
  const int32_t cosine = ms_lower((uint32_t)twiddle), sine = ms_upper((uint32_t)twiddle);
  const ms_fixed_complex_t result = {(uint32_t)(cosine * ms_lower(z)) + (uint32_t)(sine * ms_upper(z)),
                                     (uint32_t)(cosine * ms_upper(z)) - (uint32_t)(sine * ms_lower(z))};
  return result;
}

/* Returns the sum of the squares of an even number of samples. */
uint64_t ms_packed_energy(const int16_t *x, int32_t length);

/* This describes a frame of an even length. The factor has 32 fractional bits. */
typedef struct {
  const int16_t *x;
  const int32_t *taper;
  const int16_t *order;
  uint32_t *z;
  int32_t size, length, factor;
} ms_packed_frame_t;

/* Tapers and scales a frame, and computes the first stage. */
void ms_packed_start(const ms_packed_frame_t *frame);

/* Computes one radix-4 stage of `count` values, whose butterflies' inputs are `span` apart. There are `span`
 * twiddle factors for the fourth inputs, then for the third, and then for the second. */
void ms_packed_stage(uint32_t *z, int32_t count, int32_t span, const int32_t *twiddles);

/* Replaces values 0 to `count` with half the real transform's squared magnitudes. The last value must start
 * as a copy of the first. */
void ms_packed_powers(uint32_t *z, int32_t count, const int32_t *twiddles);

#endif
