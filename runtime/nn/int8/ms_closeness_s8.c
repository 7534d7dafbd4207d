/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_int8.h"

void ms_closeness_s8(const int8_t *x, int32_t depth, const int8_t *prototypes, int32_t count, float scale,
                     float *out) {
  for (int32_t p = 0; p < count; ++p) {
    int32_t sum = 0;
    for (int32_t k = 0; k < depth; ++k) {
      const int32_t difference = x[k] - prototypes[k * count + p];
      sum += difference * difference;
    }
    out[p] = ms_exp((float)-sum * scale * scale);
  }
}
