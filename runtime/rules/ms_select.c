/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"
#include "ms_rules.h"

void ms_select(const float *condition, const float *a, const float *b, int32_t count, float *out) {
  for (int32_t i = 0; i < count; ++i) out[i] = condition[i] != 0.0f ? a[i] : b[i];
}
