/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_kalman.h"

void ms_kalman_report(const float *belief, int32_t n, float *out) {
  const float *root = belief + MS_BELIEF_MEANS + n;
  for (int32_t i = 0; i < n; ++i) {
    out[i] = belief[MS_BELIEF_MEANS + i];
    for (int32_t j = 0; j <= i; ++j) {
      float sum = 0.0f;
      for (int32_t k = 0; k <= j; ++k) sum += root[i * n + k] * root[j * n + k];
      out[n + i * n + j] = out[n + j * n + i] = sum;
    }
  }
  out[n + n * n] = belief[MS_BELIEF_REFUSALS];
}
