/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"
#include "ms_tracking.h"

/* This logit is a score of about 0.02. */
#define LEAST_LOGIT (-4.0f)

/* Quantisation often makes neighbours equal, and the first of them is then the peak. */
static int is_peak(const float *heat, int32_t rows, int32_t columns, int32_t row, int32_t column) {
  const int32_t cell = row * columns + column;
  for (int32_t y = row > 0 ? row - 1 : 0; y <= row + 1 && y < rows; ++y) {
    for (int32_t x = column > 0 ? column - 1 : 0; x <= column + 1 && x < columns; ++x) {
      const int32_t other = y * columns + x;
      if (other < cell ? heat[other] >= heat[cell] : heat[other] > heat[cell]) return 0;
    }
  }
  return 1;
}

void ms_peaks(const float *heat, const float *sizes, const float *offsets, int32_t rows, int32_t columns,
              float cell_pixels, int32_t count, float *out) {
  const int32_t width = MS_MOVING_DETECTION;
  for (int32_t i = 0; i < count * width; ++i) out[i] = 0.0f;
  for (int32_t cell = 0; cell < rows * columns; ++cell) {
    const int32_t row = cell / columns, column = cell % columns;
    if (!(heat[cell] > LEAST_LOGIT) || !is_peak(heat, rows, columns, row, column)) continue;
    const float small = ms_exp(-ms_abs(heat[cell])),
                score = (heat[cell] < 0.0f ? small : 1.0f) / (1.0f + small);
    float *box = ms_ranked_row(out, count, width, score);
    if (!box) continue;
    for (int32_t axis = 0; axis < 2; ++axis) {
      const float size = sizes[2 * cell + axis],
                  centre = (float)(axis == 0 ? column : row) + offsets[4 * cell + axis];
      box[axis] = (centre - 0.5f * size) * cell_pixels;
      box[2 + axis] = size * cell_pixels;
      box[5 + axis] = offsets[4 * cell + 2 + axis] * cell_pixels;
    }
  }
}
