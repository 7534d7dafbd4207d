/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"
#include "ms_rules.h"

void ms_compare(const float *a, int32_t count, const float *b, int32_t period, int32_t relation, float *out) {
  for (int32_t i = 0; i < count; ++i) {
    const float other = b[i % period];
    const int32_t found = a[i] < other ? MS_LESS : a[i] > other ? MS_GREATER : MS_EQUAL;
    out[i] = (found & relation) ? 1.0f : 0.0f;
  }
}
