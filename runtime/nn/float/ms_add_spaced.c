/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_float.h"

void ms_add_spaced(const float *x, int32_t count, int32_t step, float *sums) {
  for (int32_t i = 0; i < count; ++i) sums[i * step] += x[i];
}
