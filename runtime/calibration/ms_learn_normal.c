/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_calibration.h"
#include "ms_calibration_math.h"

/* A residual counts as at most this many standard deviations, so that one knock cannot blind a channel. */
#define MOST_DEVIATIONS 10.0f
#define MOST_RESIDUAL 1e9f

void ms_learn_normal(float *calibration, float *countdown, const float *residual, int32_t rows,
                     int32_t channels, float level, float overlap, float *spare) {
  float *next = *countdown == 1.0f ? calibration : spare;
  if (*countdown > 1.0f) *countdown -= 1.0f;
  const float seen = calibration[MS_LEARNED_RESULTS], weight = 1.0f / (seen + 1.0f);
  const float share_of_trained = overlap / (seen + overlap), share_of_row = 1.0f / (float)rows;
  float distance = 0.0f;
  for (int32_t channel = 0; channel < channels; ++channel) {
    const int32_t mean_at = MS_CALIBRATION_TOTALS + channel, variance_at = mean_at + channels;
    const float mean = calibration[mean_at], variance = calibration[variance_at];
    const float usual = ms_with_trained_variance(variance, share_of_trained, level);
    const float most = ms_greater(MOST_DEVIATIONS * ms_sqrt(usual), seen > 0.0f ? 0.0f : MOST_RESIDUAL);
    float sum = 0.0f, squares = 0.0f;
    for (int32_t row = 0; row < rows; ++row) {
      const float reading = ms_within(residual[row * channels + channel], -MOST_RESIDUAL, MOST_RESIDUAL);
      const float gap = ms_within(reading - mean, -most, most);
      sum += gap;
      squares += gap * gap;
    }
    const float shift = sum * share_of_row, square = squares * share_of_row;
    distance += square / usual;
    next[mean_at] = mean + weight * shift;
    next[variance_at] = variance + weight * (ms_greater(square - weight * shift * shift, 0.0f) - variance);
  }

  /* Each distance is taken before its result is learned, so it is like that of a later result. The first ones
   * rest on little, so a distance's weight grows with the results before it, and the very first is replaced.
   */
  const float log_weight = ms_lesser(2.0f * weight, 1.0f), log_mean = calibration[MS_LOG_MEAN];
  const float gap = ms_log(ms_within(distance / (float)channels, 1e-3f, 1e3f)) - log_mean;
  next[MS_LOG_VARIANCE] = (1.0f - log_weight) * (calibration[MS_LOG_VARIANCE] + log_weight * gap * gap);
  next[MS_LOG_MEAN] = log_mean + log_weight * gap;
  next[MS_LEARNED_RESULTS] = ms_lesser(seen + 1.0f, (float)MS_REMEMBERED_RESULTS);
}
