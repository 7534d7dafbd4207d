/* SPDX-License-Identifier: 0BSD */
#include "ms_steps.h"

#if !MS_DSP

void ms_multiply_tiles(ms_tiles_t *tiles) {
  const int32_t last = (int32_t)(tiles->last_out - tiles->out), step = tiles->out_step;
  const int16_t *columns = tiles->columns;
  for (int32_t at = 0; at <= last; columns += 2 * tiles->depth) {
    const int32_t pixels = at < last ? 2 : 1;
    ms_panel_sums_t sums[2];
    ms_multiply_panel(tiles->weights, columns, tiles->depth, pixels, sums);
    for (int32_t i = 0; i < pixels; ++i, at += step)
      ms_requantize_panel(tiles->requant, sums + i, 4 - tiles->absent, tiles->out + at);
  }
}

#endif
