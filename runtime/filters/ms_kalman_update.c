/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_kalman.h"

void ms_kalman_update(const float *belief, const float *first, int32_t n, const float *fix,
                      const float *expected, const float *jacobian, int32_t m, int32_t noises, float gate,
                      int32_t patience, float *scratch, float *out) {
  const int32_t width = m + n + noises, root = MS_BELIEF_MEANS + n;
  const int is_lost = belief[MS_BELIEF_REFUSALS] >= (float)patience;
  const float *prior = is_lost ? first : belief;
  float *lower = scratch + m * width, *surprise = lower + n * width, distance = 0.0f;
  int32_t present = 0;

  /* A missing value gets a noise column of its own, so that it does not affect the states or the other
   * values. */
  for (float *at = scratch; at != surprise + m; ++at) *at = 0.0f;
  for (int32_t i = 0; i < m; ++i) {
    if (ms_abs(fix[i]) <= 1e12f) {
      ms_kalman_spread(prior, n, jacobian + i * (n + noises), noises, scratch + i * width + m);
      surprise[i] = fix[i] - expected[i];
      ++present;
    } else {
      scratch[i * width + i] = 1.0f;
    }
  }
  for (int32_t i = 0; i < n; ++i) {
    for (int32_t j = 0; j <= i; ++j) lower[i * width + m + j] = prior[root + i * n + j];
  }
  /* This leaves the root of the innovation's covariance, and below it the gain and the new root. */
  ms_triangulate(scratch, m + n, width);
  for (int32_t i = 0; i < m; ++i) {
    const float *row = scratch + i * width;
    for (int32_t j = 0; j < i; ++j) surprise[i] -= row[j] * surprise[j];
    surprise[i] = ms_abs(row[i]) >= 0x1p-126f ? surprise[i] / row[i] : 0.0f;
    distance += surprise[i] * surprise[i];
  }

  for (int32_t i = 0; i < root + n * n; ++i) out[i] = belief[i];
  if (present == 0) return;
  if (!is_lost && !(distance <= gate * gate)) {
    out[MS_BELIEF_REFUSALS] += 1.0f;
    return;
  }
  out[MS_BELIEF_REFUSALS] = 0.0f;
  for (int32_t i = 0; i < n; ++i) {
    const float *row = lower + i * width;
    for (int32_t j = 0; j < m; ++j) out[MS_BELIEF_MEANS + i] += row[j] * surprise[j];
    for (int32_t j = 0; j < n; ++j) out[root + i * n + j] = row[m + j];
  }
}
