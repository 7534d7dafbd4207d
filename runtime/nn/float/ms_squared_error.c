/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_float.h"

void ms_squared_error(const float *a, const float *b, int32_t count, float *out) {
  float sum = 0.0f;
  for (int32_t i = 0; i < count; ++i) sum += (a[i] - b[i]) * (a[i] - b[i]);
  *out = sum / (float)count;
}
