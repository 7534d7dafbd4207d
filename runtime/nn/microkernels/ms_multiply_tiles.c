/* SPDX-License-Identifier: 0BSD */
#include "ms_steps.h"

#if !MS_DSP

static void put_filter(const ms_requant_t *requant, int32_t first, int32_t second, int32_t step,
                       int8_t *out) {
  const ms_requant_t f = *requant; /* Stores to out cannot alias this copy. */
  out[step] = ms_requantize(&f, second);
  out[0] = ms_requantize(&f, first);
}

void ms_multiply_tiles(ms_tiles_t *tiles) {
  const int32_t last = (int32_t)(tiles->last_out - tiles->out), filters = 4 - tiles->absent;
  const int16_t *columns = tiles->columns;
  for (int32_t at = 0; at <= last; at += 2 * tiles->out_step, columns += 2 * tiles->depth) {
    for (int32_t filter = 0; filter < filters; filter += 2) {
      uint32_t sums[2][2];
      ms_multiply_pair(tiles->weights + filter, columns, tiles->depth, sums);
      /* If the strip has an odd number of pixels, the last one is computed twice. */
      const int32_t second = at < last, step = second ? tiles->out_step : 0;
      const int32_t low = (int32_t)sums[0][0], next_low = (int32_t)sums[0][second];
      put_filter(tiles->requant + filter, low, next_low, step, tiles->out + at + filter);
      if (filter + 1 == filters) break;
      put_filter(tiles->requant + filter + 1, ms_high_sum(sums[1][0], low),
                 ms_high_sum(sums[1][second], next_low), step, tiles->out + at + filter + 1);
    }
  }
}

#endif
