/* SPDX-License-Identifier: 0BSD */
#include "ms_steps.h"

#if !MS_DSP

static void put_pixel(const ms_requant_t *requant, const ms_panel_sums_t *panel, int32_t filters,
                      int8_t *out) {
  const int32_t low0 = (int32_t)panel->low0, low1 = (int32_t)panel->low1;
  const int32_t sums[4] = {low0, ms_high_sum(panel->pair0, low0), low1, ms_high_sum(panel->pair1, low1)};
  for (int32_t filter = 0; filter < filters; ++filter)
    out[filter] = ms_requantize(requant + filter, sums[filter]);
}

void ms_multiply_tiles(ms_tiles_t *tiles) {
  const int32_t last = (int32_t)(tiles->last_out - tiles->out), step = tiles->out_step;
  const int16_t *columns = tiles->columns;
  for (int32_t at = 0; at <= last; columns += 2 * tiles->depth) {
    const int32_t pixels = at < last ? 2 : 1;
    ms_panel_sums_t sums[2];
    ms_multiply_panel(tiles->weights, columns, tiles->depth, pixels, sums);
    for (int32_t i = 0; i < pixels; ++i, at += step)
      put_pixel(tiles->requant, sums + i, 4 - tiles->absent, tiles->out + at);
  }
}

#endif
