/* SPDX-License-Identifier: 0BSD */
#include "ms_cell.h"

void ms_sparse_product_s16(const ms_matrix_t *matrix, const uint8_t *entries, const int16_t *x,
                           int16_t *out) {
  for (int32_t o = 0; o < matrix->outs; ++o) {
    int32_t sum = 0;
    for (int32_t left = *entries++; left > 0; --left, entries += 2) sum += (entries[1] - 128) * x[entries[0]];
    out[o] = ms_saturate_16(ms_rescale(sum, matrix->multiplier, matrix->shift) + (matrix->adds ? out[o] : 0));
  }
}
