/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"
#include "ms_rules.h"

void ms_divide(const float *a, int32_t count, const float *b, int32_t period, float *out) {
  for (int32_t i = 0, at = 0; i < count; ++i, at = at + 1 == period ? 0 : at + 1)
    out[i] = b[at] == 0.0f ? 0.0f : a[i] / b[at];
}
