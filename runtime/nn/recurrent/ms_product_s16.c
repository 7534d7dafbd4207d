/* SPDX-License-Identifier: 0BSD */
#include "ms_cell.h"

void ms_product_s16(const ms_matrix_t *matrix, const int8_t *weights, const int16_t *x, int16_t *out) {
  const int32_t ins = matrix->ins;
  for (int32_t o = 0; o < matrix->outs; ++o, weights += ins) {
    int32_t sum = 0, i = 0;
    for (; i + 4 <= ins; i += 4)
      sum += weights[i] * x[i] + weights[i + 1] * x[i + 1] + weights[i + 2] * x[i + 2] +
             weights[i + 3] * x[i + 3];
    for (; i < ins; ++i) sum += weights[i] * x[i];
    out[o] = ms_saturate_16(ms_rescale(sum, matrix->multiplier, matrix->shift) + (matrix->adds ? out[o] : 0));
  }
}
