/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_calibration.h"
#include "ms_calibration_math.h"

/* A short calibration misses a machine's slow drift. So the distances are assumed to vary by a factor of e.
 * At this many separate windows, what they showed counts as much, and soon after it alone counts. */
#define ASSUMED_LOG_VARIANCE 1.0f
#define ASSUMED_WINDOWS 48.0f

void ms_calibrated_score(const float *calibration, const float *countdown, const float *residual,
                         int32_t rows, int32_t channels, float level, float overlap, float deviations,
                         const float *trained, float *out) {
  const float *means = calibration + MS_CALIBRATION_TOTALS, *variances = means + channels;
  const float windows = ms_greater(calibration[MS_LEARNED_RESULTS], 1.0f) / overlap;
  const float share_of_trained = 1.0f / (windows + 1.0f);
  float distance = 0.0f;
  for (int32_t channel = 0; channel < channels; ++channel) {
    float squares = 0.0f;
    for (int32_t row = 0; row < rows; ++row) {
      const float gap = residual[row * channels + channel] - means[channel];
      squares += gap * gap;
    }
    distance += squares / ms_with_trained_variance(variances[channel], share_of_trained, level);
  }

  const float evidence = (windows / ASSUMED_WINDOWS) * (windows / ASSUMED_WINDOWS);
  const float variance = (evidence * calibration[MS_LOG_VARIANCE] + ASSUMED_LOG_VARIANCE) / (evidence + 1.0f);
  /* As with Student's t, few windows need a wider margin. */
  const float margin =
      deviations * ms_sqrt(ms_within(variance, 0.0f, 1e3f)) * (1.0f + 2.0f / (windows + 1.0f));
  /* ms_exp takes no positive number, so the threshold's logarithm is counted from this lower bound. */
  const float above_least = ms_within(calibration[MS_LOG_MEAN] + margin + 8.0f, 0.0f, 60.0f);
  const float inverse_threshold = 2980.958f /* exp(8) */ * ms_exp(-above_least);
  *out = ms_within(distance / (float)(rows * channels) * inverse_threshold, 0.0f, 1e12f);
  if (!(calibration[MS_LEARNED_RESULTS] >= (float)MS_FEWEST_RESULTS)) *out = *trained;
  if (*countdown != 0.0f) *out = 0.0f;
}
