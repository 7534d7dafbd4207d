/* SPDX-License-Identifier: 0BSD */
#include "ms_steps.h"

#if !MS_DSP

void ms_gather_plane(const ms_plane_t *shape, const int8_t *channel, int16_t *plane) {
  const ms_plane_t s = *shape;
  for (int32_t column = 0; column < s.columns; ++column) {
    const int8_t *top = channel + s.in_start + column * s.column_step;
    int16_t *to = plane + s.plane_start + column * s.plane_rows;
    for (int32_t row = 0; row < s.rows; ++row) to[row] = (int16_t)top[row * s.row_step];
  }
}

#endif
