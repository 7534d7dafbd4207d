/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_float.h"

void ms_transpose_f32(const float *x, int32_t rows, int32_t columns, float *out) {
  for (int32_t column = 0; column < columns; ++column) {
    for (int32_t row = 0; row < rows; ++row) *out++ = x[row * columns + column];
  }
}
