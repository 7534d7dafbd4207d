/* SPDX-License-Identifier: 0BSD */
#include "ms_int8.h"

void ms_max_pool_s8(const ms_conv_t *pool, const int8_t *x, int8_t *out) {
  const int32_t channels = pool->ins, row_step = pool->columns.in * channels;
  for (int32_t row = 0; row < pool->rows.out; ++row) {
    for (int32_t column = 0; column < pool->columns.out; ++column) {
      const ms_span_t down = ms_span(&pool->rows, row), across = ms_span(&pool->columns, column);
      const int8_t *corner = x + down.at * row_step + across.at * channels;
      for (int32_t c = 0; c < channels; ++c, ++corner) {
        int8_t most = *corner;
        for (int32_t top = 0; top < across.count * channels; top += channels) {
          for (int32_t at = top; at != top + down.count * row_step; at += row_step) {
            if (corner[at] > most) most = corner[at];
          }
        }
        *out++ = most;
      }
    }
  }
}
