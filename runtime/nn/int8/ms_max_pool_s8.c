/* SPDX-License-Identifier: 0BSD */
#include "ms_steps.h"

/* The result may overlap a window's first tap, but no later one. */
void ms_max_pool_s8(const ms_conv_t *pool, const int8_t *x, int8_t *out) {
  const int32_t channels = pool->ins, row_step = pool->columns.in * channels;
  for (int32_t row = 0; row < pool->rows.out; ++row) {
    const ms_span_t down = ms_span(&pool->rows, row);
    for (int32_t column = 0; column < pool->columns.out; ++column, out += channels) {
      const ms_span_t across = ms_span(&pool->columns, column);
      const int8_t *corner = x + down.at * row_step + across.at * channels, *most = corner;
      const int32_t width = across.count * channels, end = down.count * row_step;
      for (int32_t top = 0, left = channels; top != end; top += row_step, left = 0) {
        for (; left < width; left += channels, most = out)
          ms_larger(most, corner + top + left, channels, out);
      }
      if (most != out) ms_larger(most, most, channels, out);
    }
  }
}
