/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_kalman.h"

void ms_triangulate(float *matrix, int32_t rows, int32_t columns) {
  const float *end = matrix + rows * columns;
  for (int32_t i = 0; i < rows; ++i) {
    float *top = matrix + i * columns;
    for (int32_t j = i + 1; j < columns; ++j) {
      const float a = ms_abs(top[i]), b = ms_abs(top[j]), larger = a > b ? a : b;
      if (b >= 0x1p-126f) {
        /* The values are scaled first, so that no square overflows or underflows. */
        const float x = top[i] / larger, y = top[j] / larger, length = ms_sqrt(x * x + y * y);
        const float cosine = x / length, sine = y / length;
        for (float *row = top; row != end; row += columns) {
          const float kept = row[i];
          row[i] = cosine * kept + sine * row[j];
          row[j] = cosine * row[j] - sine * kept;
        }
      }
      top[j] = 0.0f;
    }
  }
}
