/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"
#include "ms_rules.h"

void ms_absolute(const float *x, int32_t count, float *out) {
  for (int32_t i = 0; i < count; ++i) out[i] = ms_abs(x[i]);
}
