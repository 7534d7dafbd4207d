/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_float.h"

void ms_tanh(const float *x, int32_t count, float *out) {
  for (int32_t i = 0; i < count; ++i) {
    const float size = ms_abs(x[i]), square = size * size;
    float result;
    if (size < 0.2f) {
      /* Near zero a series is used, because the quotient of exponentials would lose precision. */
      result = size * (1.0f - square * (0.33333333f - square * (0.13333333f - square * 0.05396825f)));
    } else {
      const float small = ms_exp(-2.0f * size);
      result = (1.0f - small) / (1.0f + small);
    }
    out[i] = x[i] < 0.0f ? -result : result;
  }
}
