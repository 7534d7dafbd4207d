/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_int8.h"

void ms_quantize(const float *x, int32_t count, float scale, int32_t zero, int8_t *out) {
  for (int32_t i = 0; i < count; ++i) {
    float steps = x[i] / scale;
    steps = steps < 256.0f ? steps : 256.0f;
    steps = steps > -256.0f ? steps : -256.0f;
    /* Doubling is exact, so this rounds ties away from zero with no error of its own. */
    const int32_t rounded = (int32_t)(2.0f * steps) - (int32_t)steps;
    out[i] = ms_saturate(rounded + zero);
  }
}
