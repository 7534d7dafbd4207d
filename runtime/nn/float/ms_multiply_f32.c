/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_float.h"

void ms_multiply_f32(const float *a, int32_t count, const float *b, int32_t period, float *out) {
  for (int32_t i = 0, at = 0; i < count; ++i, at = at + 1 == period ? 0 : at + 1) out[i] = a[i] * b[at];
}
