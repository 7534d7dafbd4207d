/* SPDX-License-Identifier: 0BSD */
/* Features of a window. x has `length` rows of `channels` values, and each result has a value a channel. */
#ifndef MS_FEATURES_H
#define MS_FEATURES_H

#include <stdint.h>

/* Replaces a NaN with the channel's previous reading, or at the start with its first; a channel of NaNs
 * becomes 0. Limits readings to +-1e12, so that no later step overflows. out may be x. */
void ms_clean(const float *x, int32_t length, int32_t channels, float *out);
void ms_from_counts(const int16_t *x, int32_t length, int32_t channels, const float *scales, float *out);
/* `axes` has three channel numbers a sensor; out has `length` rows of `sensors` values. */
void ms_magnitude(const float *x, int32_t length, int32_t channels, const int32_t *axes, int32_t sensors,
                  float *out);

void ms_mean(const float *x, int32_t length, int32_t channels, float *out);
void ms_minimum(const float *x, int32_t length, int32_t channels, float *out);
void ms_maximum(const float *x, int32_t length, int32_t channels, float *out);
/* Divided by the length. */
void ms_variance(const float *x, int32_t length, int32_t channels, float *out);
/* The mean absolute deviation about the mean. */
void ms_mean_deviation(const float *x, int32_t length, int32_t channels, float *out);
/* The mean absolute difference between neighbouring rows. */
void ms_mean_change(const float *x, int32_t length, int32_t channels, float *out);
/* The sum of squares. */
void ms_energy(const float *x, int32_t length, int32_t channels, float *out);
/* Of a histogram of 16 equal bins from the minimum to the maximum, scaled to 0..1. */
void ms_entropy(const float *x, int32_t length, int32_t channels, float *out);
/* How often the signal crosses its own mean. */
void ms_zero_crossings(const float *x, int32_t length, int32_t channels, float *out);
/* Skew for order 3, and kurtosis for order 4 (3 for a normal distribution). */
void ms_standard_moment(const float *x, int32_t length, int32_t channels, int32_t order, float *out);
void ms_autocorrelation(const float *x, int32_t length, int32_t channels, int32_t lag, float *out);
/* Pearson's coefficient for each of `count` pairs of channel numbers. */
void ms_correlation(const float *x, int32_t length, int32_t channels, const int32_t *pairs, int32_t count,
                    float *out);
/* Three rows: the 25th, 50th and 75th percentiles, interpolated. scratch holds `length` values. */
void ms_quartiles(const float *x, int32_t length, int32_t channels, float *scratch, float *out);

/* The one-sided power spectrum in size / 2 + 1 rows, of each channel less its mean, times `taper`, and padded
 * with zeros to `size`, a power of two from 4. `cosines` has cos(2 pi k / size) for k up to size / 2.
 * scratch holds `size` values. */
void ms_spectrum(const float *x, int32_t length, int32_t channels, const float *taper, const float *cosines,
                 int32_t size, float *scratch, float *out);
/* The gradient with respect to x, from that of the spectrum. scratch holds 2 * (length + size) values. */
void ms_spectrum_gradient(const float *x, int32_t length, int32_t channels, const float *taper,
                          const float *cosines, int32_t size, const float *dy, float *scratch, float *out);
/* Row b is the sum of rows edges[b] to edges[b + 1] - 1. */
void ms_band_sums(const float *x, int32_t channels, const int32_t *edges, int32_t bands, float *out);
/* Of a power spectrum: the lowest row above 0 that is a peak of 30% of the largest amplitude or more, else 0.
 */
void ms_fundamental(const float *x, int32_t length, int32_t channels, float *out);
/* Of a power spectrum: the mean row number, weighted by power. */
void ms_centroid(const float *x, int32_t length, int32_t channels, float *out);

#endif
