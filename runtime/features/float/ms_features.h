/* SPDX-License-Identifier: 0BSD */
/* These kernels compute features of a window. x has `length` rows of `channels` values, and each result
 * has one value for each channel. */
#ifndef MS_FEATURES_H
#define MS_FEATURES_H

#include <stdint.h>

/* Replaces a NaN with the channel's previous reading, or at the start with its first; a channel of NaNs
 * becomes 0. Limits readings to +-1e12, so that no later step overflows. out may be x. */
void ms_clean(const float *x, int32_t length, int32_t channels, float *out);
void ms_from_counts(const int16_t *x, int32_t length, int32_t channels, const float *scales, float *out);
/* Computes the magnitude of three-axis sensors. `axes` has three channel numbers for each sensor, and out
 * has `length` rows of `sensors` values. */
void ms_magnitude(const float *x, int32_t length, int32_t channels, const int32_t *axes, int32_t sensors,
                  float *out);

void ms_mean(const float *x, int32_t length, int32_t channels, float *out);
void ms_minimum(const float *x, int32_t length, int32_t channels, float *out);
void ms_maximum(const float *x, int32_t length, int32_t channels, float *out);
/* Computes the population variance, which divides by the length. */
void ms_variance(const float *x, int32_t length, int32_t channels, float *out);
/* Computes the mean absolute deviation about the mean. */
void ms_mean_deviation(const float *x, int32_t length, int32_t channels, float *out);
/* Computes the mean absolute difference between neighbouring rows. */
void ms_mean_change(const float *x, int32_t length, int32_t channels, float *out);
/* Computes the sum of squares. */
void ms_energy(const float *x, int32_t length, int32_t channels, float *out);
/* Computes the entropy of a histogram with 16 equal bins from the minimum to the maximum, scaled to 0..1. */
void ms_entropy(const float *x, int32_t length, int32_t channels, float *out);
/* Counts how often the signal crosses its own mean. */
void ms_zero_crossings(const float *x, int32_t length, int32_t channels, float *out);
/* Computes the skewness for order 3, and the kurtosis for order 4 (which is 3 for a normal distribution). */
void ms_standard_moment(const float *x, int32_t length, int32_t channels, int32_t order, float *out);
void ms_autocorrelation(const float *x, int32_t length, int32_t channels, int32_t lag, float *out);
/* Computes Pearson's coefficient for each of `count` pairs of channel numbers. */
void ms_correlation(const float *x, int32_t length, int32_t channels, const int32_t *pairs, int32_t count,
                    float *out);

/* Writes the one-sided power spectrum of each channel in size / 2 + 1 rows. The channel's mean is
 * subtracted, and it is multiplied by the window `taper` and padded with zeros to `size`, a power of two
 * from 4. `cosines` has cos(2 pi k / size) for k up to size / 2. scratch holds `size` values. */
void ms_spectrum(const float *x, int32_t length, int32_t channels, const float *taper, const float *cosines,
                 int32_t size, float *scratch, float *out);
/* Computes the gradient with respect to x, from that of the spectrum. scratch holds 2 * (length + size)
 * values. */
void ms_spectrum_gradient(const float *x, int32_t length, int32_t channels, const float *taper,
                          const float *cosines, int32_t size, const float *dy, float *scratch, float *out);
/* Row b is the sum of rows edges[b] to edges[b + 1] - 1. */
void ms_band_sums(const float *x, int32_t channels, const int32_t *edges, int32_t bands, float *out);
/* Finds the lowest bin above 0 of a power spectrum that is a peak with at least 30% of the largest
 * amplitude. The result is 0 if there is none. */
void ms_fundamental(const float *x, int32_t length, int32_t channels, float *out);
/* Computes the spectral centroid, which is the mean bin number weighted by power. */
void ms_centroid(const float *x, int32_t length, int32_t channels, float *out);

#endif
