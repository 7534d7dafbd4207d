/* SPDX-License-Identifier: 0BSD */
#include "ms_steps.h"

#if !MS_DSP

static inline int32_t three_taps(const int16_t *x, const int8_t *w) {
  return x[0] * w[0] + x[1] * w[1] + x[2] * w[2];
}

void ms_filter_3x3(const ms_filter_t *filter) {
  const ms_filter_t f = *filter; /* Stores to out cannot alias this copy. */
  int8_t w[9];
  for (int32_t i = 0; i < 9; ++i) w[i] = MS_BYTEWISE(f.weights)[i];
  for (int32_t column = 0; column < f.columns; ++column) {
    const int16_t *x = f.plane + column * f.plane_step;
    int8_t *out = f.out + column * f.column_step;
    for (int32_t row = 0; row < f.rows; ++row, x += f.row_stride) {
      const int32_t sum =
          three_taps(x, w) + three_taps(x + MS_PLANE_ROWS, w + 3) + three_taps(x + 2 * MS_PLANE_ROWS, w + 6);
      out[row * f.row_step] = ms_requantize(&f.requant, sum);
    }
  }
}

#endif
