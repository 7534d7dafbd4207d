/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_kalman.h"

void ms_kalman_spread(const float *belief, int32_t n, const float *jacobian, int32_t noises, float *out) {
  const float *root = belief + MS_BELIEF_MEANS + n;
  for (int32_t j = 0; j < n; ++j) {
    float sum = 0.0f;
    for (int32_t k = j; k < n; ++k) sum += jacobian[k] * root[k * n + j];
    out[j] = sum;
  }
  for (int32_t j = n; j < n + noises; ++j) out[j] = jacobian[j];
}
