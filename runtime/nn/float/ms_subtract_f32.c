/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_float.h"

void ms_subtract_f32(const float *a, int32_t count, const float *b, int32_t period, float *out) {
  for (int32_t i = 0; i < count; ++i) out[i] = a[i] - b[i % period];
}
