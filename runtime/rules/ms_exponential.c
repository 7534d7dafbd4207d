/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"
#include "ms_rules.h"

void ms_exponential(const float *x, int32_t count, float *out) {
  for (int32_t i = 0; i < count; ++i)
    out[i] = x[i] > 0.0f ? 1.0f / ms_exp(x[i] < 80.0f ? -x[i] : -80.0f) : ms_exp(x[i]);
}
