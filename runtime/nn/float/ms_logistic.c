/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_float.h"

void ms_logistic(const float *x, int32_t count, float *out) {
  for (int32_t i = 0; i < count; ++i) {
    const float small = ms_exp(-ms_abs(x[i]));
    out[i] = (x[i] < 0.0f ? small : 1.0f) / (1.0f + small);
  }
}
