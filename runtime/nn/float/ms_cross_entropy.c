/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_float.h"

void ms_cross_entropy(const float *x, const float *target, int32_t count, float *out) {
  float most = x[0], sum = 0.0f, loss = 0.0f;
  for (int32_t i = 1; i < count; ++i) most = x[i] > most ? x[i] : most;
  for (int32_t i = 0; i < count; ++i) sum += ms_exp(x[i] - most);
  const float log_sum = ms_log(sum);
  for (int32_t i = 0; i < count; ++i) loss += target[i] * (log_sum - (x[i] - most));
  *out = loss;
}
