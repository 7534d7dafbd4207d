/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_kalman.h"

void ms_kalman_predict(const float *belief, int32_t n, const float *means, const float *jacobian,
                       int32_t noises, float *scratch, float *out) {
  const int32_t width = n + noises;
  for (int32_t i = 0; i < n; ++i) {
    ms_kalman_spread(belief, n, jacobian + i * width, noises, scratch + i * width);
  }
  ms_triangulate(scratch, n, width);
  out[0] = 1.0f;
  out[MS_BELIEF_REFUSALS] = belief[MS_BELIEF_REFUSALS];
  for (int32_t i = 0; i < n; ++i) {
    out[MS_BELIEF_MEANS + i] = means[i];
    for (int32_t j = 0; j < n; ++j) out[MS_BELIEF_MEANS + n + i * n + j] = scratch[i * width + j];
  }
}
