/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_float.h"

void ms_inverse_root(const float *x, int32_t count, float *out) {
  for (int32_t i = 0; i < count; ++i) out[i] = 1.0f / ms_sqrt(x[i] + MS_LEAST_VARIANCE);
}
