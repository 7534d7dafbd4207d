/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"
#include "ms_rules.h"

void ms_compare(const float *a, int32_t count, const float *b, int32_t period, int32_t relation, float *out) {
  for (int32_t i = 0, at = 0; i < count; ++i, at = at + 1 == period ? 0 : at + 1) {
    const int32_t less = a[i]<b[at], greater = a[i]> b[at];
    const int32_t found = less * MS_LESS + greater * MS_GREATER + (1 - less - greater) * MS_EQUAL;
    out[i] = (float)((found & relation) != 0);
  }
}
