/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_float.h"

void ms_softmax_f32(const float *x, int32_t count, float *out) {
  float most = x[0], sum = 0.0f;
  for (int32_t i = 1; i < count; ++i) most = x[i] > most ? x[i] : most;
  for (int32_t i = 0; i < count; ++i) {
    out[i] = ms_exp(x[i] - most);
    sum += out[i];
  }
  for (int32_t i = 0; i < count; ++i) out[i] /= sum;
}
