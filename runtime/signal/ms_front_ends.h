/* SPDX-License-Identifier: 0BSD */
/* These kernels compute filters and spectrograms of a signal whose rows have `channels` values. */
#ifndef MS_FRONT_ENDS_H
#define MS_FRONT_ENDS_H

#include "ms_framing.h"

/* This describes a second-order section in state-variable form, which stays accurate in floats at cutoffs
 * where a direct form does not. With g = tan(pi cutoff) and damping k, its values are g, k + g, 1 / (1 +
 * (k + g) g), and how much of the band-pass output joins the result. */
#define MS_SECTION_VALUES 4

/* Each section starts as if its first row had always been its input. out may be x. */
void ms_biquads(const float *x, int32_t length, int32_t channels, const float *sections, int32_t count,
                int32_t is_high_pass, float *out);

/* Writes twice the squared magnitudes of rows 0 to size / 2 of the Fourier transform of z, which is
 * overwritten. `size` is a power of two from 4, and `cosines` has cos(2 pi k / size) for k up to size / 2.
 * Results are `stride` apart. With a stride of 2, out may be z, which then needs room for one more value. */
void ms_fft_power(float *z, int32_t size, const float *cosines, float *out, int32_t stride);

/* Each band has a row of `spans`: the last bin up to its peak, and the numbers of bins that lie inside its
 * triangle from there down, and above there. It also has a row of `shapes`: the slope of the lower side and
 * its last weight in units of that slope, the same two for the upper side, and the sum of all the weights. */
enum { MS_SPAN_VALUES = 3, MS_SHAPE_VALUES = 5 };

/* Computes log(floor + the band's mean power) for each frame, channel and band. `taper` has `size` values, in
 * the order that the FFT takes them. `order` has the first size / 8 numbers with their bits reversed.
 * scratch holds size + 2 values. */
void ms_log_bands(const ms_framing_t *framing, const float *x, const float *taper, const uint16_t *order,
                  const float *cosines, const int32_t *spans, const float *shapes, float floor_power,
                  float *scratch, float *out);
/* Computes the log bands of x / 32768. */
void ms_log_bands_counts(const ms_framing_t *framing, const int16_t *x, const float *taper,
                         const uint16_t *order, const float *cosines, const int32_t *spans,
                         const float *shapes, float floor_power, float *scratch, float *out);

/* Computes the first coefficients of each row's orthonormal DCT-II. For each pair of coefficients k and each
 * band b up to the middle one, `cosines` has both values of sqrt(2 / bands) cos(pi k (b + 1/2) / bands). */
void ms_cepstrum(const float *x, int32_t rows, int32_t bands, const float *cosines, int32_t coefficients,
                 float *out);

/* Resamples a window at even steps of a shaft's angle, back from its last row, by linear interpolation. One
 * step is one row at the speed `slowest` and below. This is order tracking. */
void ms_by_angle(const float *x, int32_t length, int32_t channels, int32_t speed_channel, float slowest,
                 float *out);

#endif
