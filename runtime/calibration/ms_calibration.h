/* SPDX-License-Identifier: 0BSD */
/* These kernels adapt an anomaly detector to a new normal. The detector's score is the mean square of its
 * residual, which is `rows` by `channels`. A calibration learns each channel's mean and variance. A
 * residual's distance is its mean square once those standardise it, and the threshold comes from the normal
 * distances.
 *
 * `level` is the threshold that training set on the mean square, and `overlap` results share each sample.
 * Both kernels do the same work whatever their state, so that one measurement of their time holds for all. */
#ifndef MS_CALIBRATION_H
#define MS_CALIBRATION_H

#include <stdint.h>

/* A calibration starts as zeros. It has these values, then each channel's mean, and then each one's variance.
 */
enum {
  MS_LEARNED_RESULTS, /* It has learned from this many results, up to MS_REMEMBERED_RESULTS. */
  MS_LOG_MEAN,        /* These are the mean and the variance of the logarithms of their distances. */
  MS_LOG_VARIANCE,
  MS_CALIBRATION_TOTALS
};

/* With fewer results than this, the detector stays as it was trained. */
#define MS_FEWEST_RESULTS 3
/* After this many, older results fade out, so that every total stays bounded and keeps its precision. */
#define MS_REMEMBERED_RESULTS 4096

/* Learns from one result if `countdown` is 1. If that is larger, it only counts down, and 0 means off.
 * `spare` has the size of a calibration. */
void ms_learn_normal(float *calibration, float *countdown, const float *residual, int32_t rows,
                     int32_t channels, float level, float overlap, float *spare);

/* Gives the residual's distance divided by the threshold, which lies `deviations` standard deviations above
 * the normal distances on a log scale. It gives 0 while `countdown` is on, and `trained` if there is no
 * calibration. */
void ms_calibrated_score(const float *calibration, const float *countdown, const float *residual,
                         int32_t rows, int32_t channels, float level, float overlap, float deviations,
                         const float *trained, float *out);

#endif
