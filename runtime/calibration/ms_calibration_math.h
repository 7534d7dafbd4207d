/* SPDX-License-Identifier: 0BSD */
/* These are the steps that the kernels of ms_calibration.h share. */
#ifndef MS_CALIBRATION_MATH_H
#define MS_CALIBRATION_MATH_H

#include "ms_math.h"

/* Keeps x within the bounds. A NaN takes the upper one. */
static inline float ms_within(float x, float least, float most) {
  return ms_greater(ms_lesser(x, most), least);
}

/* The variance that training saw is about half its threshold. It counts as one more window, so a channel that
 * never varied still has a scale. */
static inline float ms_with_trained_variance(float variance, float share_of_trained, float level) {
  return variance + share_of_trained * (0.5f * level - variance);
}

#endif
