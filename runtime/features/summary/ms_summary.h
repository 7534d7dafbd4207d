/* SPDX-License-Identifier: 0BSD */
/* These kernels compute several of the features of ms_features.h at once, so that they share their passes
 * over the window. x has `length` rows of `channels` finite values. */
#ifndef MS_SUMMARY_H
#define MS_SUMMARY_H

#include <stdint.h>

/* A sum of these says which statistics are wanted. A summary has a row of `channels` values for each, in
 * this order. The assembly of ms_spread_sums relies on these values. */
enum {
  MS_WANT_MEAN = 1 << 0,
  MS_WANT_EXTREMES = 1 << 1, /* This gives two rows: the minimum and the maximum. */
  MS_WANT_LOWER_QUARTILE = 1 << 2,
  MS_WANT_MEDIAN = 1 << 3,
  MS_WANT_UPPER_QUARTILE = 1 << 4,
  MS_WANT_VARIANCE = 1 << 5,
  MS_WANT_ENERGY = 1 << 6,
  MS_WANT_MEAN_DEVIATION = 1 << 7,
  MS_WANT_MEAN_CHANGE = 1 << 8,
  MS_WANT_ZERO_CROSSINGS = 1 << 9,
  MS_WANT_SKEW = 1 << 10,
  MS_WANT_KURTOSIS = 1 << 11,
  MS_WANT_ENTROPY = 1 << 12,
  MS_NEEDS_EXTREMES = MS_WANT_SKEW | MS_WANT_KURTOSIS | MS_WANT_ENTROPY
};

/* Computes ms_mean to within rounding, with fewer additions. */
void ms_means_by_blocks(const float *x, int32_t length, int32_t channels, float *out);
/* Writes a row of minima and a row of maxima. */
void ms_extremes(const float *x, int32_t length, int32_t channels, float *out);
/* Writes `keys` keys of ms_sorting.h for each channel: those of the minimum, of the maximum, and of some
 * ranks. `gaps` has each rank minus the one before it, starting from 0, and ends with -1. The time hardly
 * depends on the data. The rows fill g groups of 8, and `width` is the least power of two from g / 4 up.
 * scratch holds 9 (g + width - 1) values. */
void ms_ranked_keys(const float *x, int32_t length, int32_t channels, int32_t width, const int32_t *gaps,
                    int32_t keys, int32_t *scratch, int32_t *out);
/* Writes a row for each of `count` places among a channel's keys. A place is counted in fourths of a key. */
void ms_interpolate_keys(const int32_t *x, int32_t channels, int32_t keys, const int32_t *places,
                         int32_t count, float *out);

/* These are the values that ms_spread_sums gives for each channel. In the cubes and the fourth powers, each
 * square is multiplied by the square scale, so that they fit in a float whatever the signal's unit. */
enum {
  MS_SUM_SQUARES,
  MS_SUM_DEVIATIONS,
  MS_SUM_CHANGES,
  MS_SUM_CUBES,
  MS_SUM_FOURTHS,
  MS_SQUARE_SCALE,
  MS_SUM_CROSSINGS,
  MS_SPREAD_SUMS
};

/* A channel's histogram has one more count than bins, since the maximum may fall just above the last. */
enum { MS_BINS = 16, MS_BIN_PITCH = 18 };

/* Makes the one pass that the statistics from the variance on need. `known` has a row of means. For those of
 * MS_NEEDS_EXTREMES, the two rows of the extremes follow it. For the entropy, it writes each channel's
 * counts, which are aligned to 4 bytes and hold at most 65,535. */
void ms_spread_sums(const float *x, int32_t length, int32_t channels, int32_t wanted, const float *known,
                    uint16_t *counts, float *out);
/* Writes the rows from the variance to the kurtosis. */
void ms_spread_statistics(const float *sums, int32_t length, int32_t channels, int32_t wanted,
                          const float *means, float *out);
/* Writes the row of the entropy, and changes the counts. */
void ms_histogram_entropy(uint16_t *counts, int32_t length, int32_t channels, float *out);

/* Subtracts the mean from one channel, and multiplies it by a periodic window. The window is symmetric and
 * starts at 0, so `taper` has only its values 1 to length / 2. `length` is at least 4. */
void ms_taper(const float *x, int32_t length, int32_t channels, const float *mean, const float *taper,
              float *out);
/* Writes the size / 2 + 1 bins of the one-sided power spectrum of z, doubled and `step` apart. With a step of
 * 0, it writes only the largest. It overwrites z. `size` is a power of two from 8. For k up to size / 4,
 * `cosines` has cos(2 pi k / size). */
void ms_periodogram(float *z, int32_t size, const float *cosines, int32_t step, float *out);

#endif
