/* SPDX-License-Identifier: 0BSD */
/* These kernels compute the features of ms_features.h on cores with no FPU. Work on each sample is
 * integer, with 32-bit products and no division; only the results are floats. `length` is at most 8192. */
#ifndef MS_FIXED_H
#define MS_FIXED_H

#include <stdint.h>

/* A fixed-point signal has one channel after another: a header, then `length` samples, each of which
 * stands for mean + sample * unit. The samples span 14 to 15 bits whatever the signal's amplitude, unless
 * all are 0. These are the header's offsets. A float takes two places, since a channel is aligned only as
 * an int16_t is. */
enum {
  MS_FIXED_MEAN = 0,    /* This is a float. */
  MS_FIXED_UNIT = 2,    /* This is a float. */
  MS_FIXED_SQUARES = 4, /* This float is the sum of the samples' squares. */
  MS_FIXED_LEAST = 6,
  MS_FIXED_MOST = 7,
  MS_FIXED_HEADER = 8
};

/* These build a fixed-point signal from rows of finite floats or of counts. scratch holds `length` values. */
void ms_fix_floats(const float *x, int32_t length, int32_t channels, int32_t *scratch, int16_t *out);
void ms_fix_counts(const int16_t *x, int32_t length, int32_t channels, const float *scales, int32_t *scratch,
                   int16_t *out);
/* These build a fixed-point signal of each three-axis sensor's magnitude. It is accurate to about 20 bits
 * of the largest reading. */
void ms_fix_float_magnitude(const float *x, int32_t length, int32_t channels, const int32_t *axes,
                            int32_t sensors, int32_t *scratch, int16_t *out);
void ms_fix_count_magnitude(const int16_t *x, int32_t length, int32_t channels, const float *scales,
                            const int32_t *axes, int32_t sensors, int32_t *scratch, int16_t *out);

void ms_mean_fixed(const int16_t *x, int32_t length, int32_t channels, float *out);
void ms_minimum_fixed(const int16_t *x, int32_t length, int32_t channels, float *out);
void ms_maximum_fixed(const int16_t *x, int32_t length, int32_t channels, float *out);
void ms_variance_fixed(const int16_t *x, int32_t length, int32_t channels, float *out);
void ms_mean_deviation_fixed(const int16_t *x, int32_t length, int32_t channels, float *out);
void ms_mean_change_fixed(const int16_t *x, int32_t length, int32_t channels, float *out);
void ms_energy_fixed(const int16_t *x, int32_t length, int32_t channels, float *out);
void ms_entropy_fixed(const int16_t *x, int32_t length, int32_t channels, float *out);
void ms_zero_crossings_fixed(const int16_t *x, int32_t length, int32_t channels, float *out);
void ms_standard_moment_fixed(const int16_t *x, int32_t length, int32_t channels, int32_t order, float *out);
void ms_autocorrelation_fixed(const int16_t *x, int32_t length, int32_t channels, int32_t lag, float *out);
void ms_correlation_fixed(const int16_t *x, int32_t length, const int32_t *pairs, int32_t count, float *out);
/* The arguments from `width` to scratch are those of ms_ranked_keys and ms_interpolate_keys, for three rows.
 */
void ms_quartiles_fixed(const int16_t *x, int32_t length, int32_t channels, int32_t width,
                        const int32_t *gaps, const int32_t *places, int32_t *scratch, float *out);

/* A fixed-point spectrum has one channel after another: the bits of a float, then `length` codes for
 * powers. A code from 0 up stands for code * 2^16 times that float, and a negative one,
 * which keeps a weak row's precision, for code + 2^31 times it. The cosines have 15 fractional bits, and
 * `gain` turns a squared sum of tapered samples into a power. scratch holds size + 2 values. */
void ms_spectrum_fixed(const int16_t *x, int32_t length, int32_t channels, const int16_t *taper,
                       const int16_t *cosines, int32_t size, float gain, int32_t *scratch, int32_t *out);
void ms_band_sums_fixed(const int32_t *x, int32_t length, int32_t channels, const int32_t *edges,
                        int32_t bands, float *out);
void ms_max_power_fixed(const int32_t *x, int32_t length, int32_t channels, float *out);
void ms_fundamental_fixed(const int32_t *x, int32_t length, int32_t channels, float *out);
void ms_centroid_fixed(const int32_t *x, int32_t length, int32_t channels, float *out);

/* Computes ms_compress to within 0.0001. out may be x. */
void ms_compress_fixed(const float *x, int32_t count, float *out);

/* A float that is aligned to the exponent `top` is an integer in units of 2^(top - MS_TOP_BIAS). From
 * MS_LOWEST_TOP up, zero aligns to 0 with no test of its own, and those units are normal numbers. */
enum { MS_TOP_BIAS = 154, MS_LOWEST_TOP = 48 };

/* Does the work of ms_standardize and ms_quantize in one step. `table` has four values for each channel:
 * the exponent that readings are aligned to, their lower and upper bounds (within 2^27), and the int8
 * steps for each unit above the lower bound. `base` is the quantised lower bound plus 128. It and the
 * steps have 23 fractional bits. out may be x. */
void ms_scale_floats(const float *x, int32_t length, int32_t channels, const int32_t *table, int32_t base,
                     int8_t *out);
/* Gives exactly what ms_scale_floats does for the same numbers, but not in place. */
void ms_scale_counts(const int16_t *x, int32_t length, int32_t channels, const int32_t *table, int32_t base,
                     int8_t *out);

#endif
