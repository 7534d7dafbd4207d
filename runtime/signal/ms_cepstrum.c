/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_front_ends.h"

void ms_cepstrum(const float *x, int32_t rows, int32_t bands, const float *cosines, int32_t coefficients,
                 float *out) {
  const int32_t turn = 4 * bands;
  for (int32_t row = 0; row < rows; ++row, x += bands) {
    for (int32_t k = 0; k < coefficients; ++k) {
      float sum = 0.0f;
      for (int32_t b = 0, angle = k; b < bands; ++b) {
        sum += x[b] * cosines[angle];
        angle += 2 * k;
        if (angle >= turn) angle -= turn;
      }
      *out++ = k == 0 ? sum * 0.70710678f : sum;
    }
  }
}
