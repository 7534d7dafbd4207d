/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"
#include "ms_rules.h"

void ms_logarithm(const float *x, int32_t count, float *out) {
  for (int32_t i = 0; i < count; ++i) out[i] = ms_log(x[i] > 1e30f ? 1e30f : x[i] > 1e-30f ? x[i] : 1e-30f);
}
