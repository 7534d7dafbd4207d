/* SPDX-License-Identifier: 0BSD */
/* These kernels scale readings of a wide range for a network. */
#ifndef MS_SCALING_H
#define MS_SCALING_H

#include <stdint.h>

/* These are the columns of the table of ms_compand. */
enum { MS_COMPAND_CENTRE, MS_COMPAND_GAIN, MS_COMPAND_KNEE, MS_COMPAND_SLOPE, MS_COMPAND_VALUES };

/* Changes `count` chosen channels, each by its row of the table, and copies the others. With
 * t = |x - centre| * gain, the result is log(1 + t) + slope * max(t - knee, 0), with the sign of x - centre.
 * out may be x. */
void ms_compand(const float *x, int32_t length, int32_t channels, const int32_t *chosen, const float *table,
                int32_t count, float *out);
/* Computes ms_compand to within 0.0001, with an integer logarithm for cores with no FPU. */
void ms_compand_fixed(const float *x, int32_t length, int32_t channels, const int32_t *chosen,
                      const float *table, int32_t count, float *out);

/* These are ms_from_counts and ms_scale_counts, for the unsigned counts of a 16-bit image. */
void ms_from_pixels(const uint16_t *x, int32_t length, int32_t channels, const float *scales, float *out);
void ms_scale_pixels(const uint16_t *x, int32_t length, int32_t channels, const int32_t *table, int32_t base,
                     int8_t *out);

/* Gives (x - centre) * gain as 16-bit counts, clamped, and rounded toward zero. */
void ms_to_counts(const float *x, int32_t length, int32_t channels, const float *centres, const float *gains,
                  int16_t *out);

/* Subtracts each channel's offset from readings that have more digits than a float holds. */
void ms_from_doubles(const double *x, int32_t length, int32_t channels, const float *offsets, float *out);

#endif
