/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"
#include "ms_rules.h"

void ms_one_hot(const float *x, int32_t count, float *out) {
  int32_t largest = 0;
  for (int32_t i = 1; i < count; ++i) largest = x[i] > x[largest] ? i : largest;
  for (int32_t i = 0; i < count; ++i) out[i] = i == largest ? 1.0f : 0.0f;
}
