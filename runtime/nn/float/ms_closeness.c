/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_float.h"

void ms_closeness(const float *x, int32_t depth, const float *prototypes, int32_t count, float *out) {
  for (int32_t p = 0; p < count; ++p) out[p] = 0.0f;
  for (int32_t k = 0; k < depth; ++k, prototypes += count) {
    const float value = x[k];
    for (int32_t p = 0; p < count; ++p) out[p] -= (value - prototypes[p]) * (value - prototypes[p]);
  }
  for (int32_t p = 0; p < count; ++p) out[p] = ms_exp(out[p]);
}
