/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_float.h"

void ms_relu_gradient(const float *dy, const float *y, int32_t count, float *out) {
  for (int32_t i = 0; i < count; ++i) out[i] = y[i] > 0.0f ? dy[i] : 0.0f;
}
