/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_float.h"

void ms_add_f32(const float *a, int32_t count, const float *b, int32_t period, int32_t relu, float *out) {
  for (int32_t i = 0; i < count; ++i) {
    const float sum = a[i] + b[i % period];
    out[i] = relu && sum < 0.0f ? 0.0f : sum;
  }
}
