/* SPDX-License-Identifier: 0BSD */
#include <string.h>

#include "ms_memory.h"
#include "ms_steps.h"

typedef struct {
  int32_t row, column;
} pixel_t;

/* Widens what the next `count` output pixels read. Those that need padding go by way of `patch`. */
static void gather_strip(const ms_conv_t *conv, const ms_runs_t *runs, const ms_layer_t *layer,
                         const int8_t *x, pixel_t *next, int32_t count, int16_t *columns, int8_t *patch) {
  const ms_axis_t down = conv->rows, across = conv->columns;
  const ms_runs_t whole = {1, layer->depth, 0};
  const int32_t ins = conv->ins, last_top = down.in - 1 - (down.taps - 1) * down.dilation;
  const int32_t last_left = runs->pitch != 0 ? across.in - 1 - (across.taps - 1) * across.dilation : -1;
  /* A run's padding meets zero weights, so any values serve, but they must not lie past x. */
  const int32_t last_start = down.in * across.in * ins - (runs->count - 1) * runs->pitch - runs->length;
  for (int32_t i = 0; i < count; ++i) {
    const int32_t top = next->row * down.stride - down.pad, left = next->column * across.stride - across.pad;
    const int32_t start = (top * across.in + left) * ins;
    int16_t *column = columns + (i & ~1) * layer->depth + 2 * (i & 1);
    if ((top | left) >= 0 && top <= last_top && left <= last_left && start <= last_start) {
      ms_widen(x + start, runs, column);
    } else {
      ms_gather_patch(conv, runs, layer->in_zero, x, next->row, next->column, patch);
      ms_widen(patch, &whole, column);
    }
    if (++next->column == across.out) *next = (pixel_t){next->row + 1, 0};
  }
}

void ms_conv_s8(const ms_conv_t *conv, const ms_runs_t *runs, const ms_layer_t *layer, const int8_t *x,
                const int16_t *weights, const int32_t *requants, int16_t *scratch, int8_t *out) {
  const ms_layer_t l = *layer; /* A copy in RAM leaves the flash cache to the weights. */
  int16_t *spare = scratch + l.strip * l.depth;
  pixel_t next = {0, 0};
  ms_tiles_t tiles;
  tiles.out_step = l.outs;
  tiles.columns = scratch;
  tiles.depth = l.depth;
  for (int32_t left = conv->rows.out * conv->columns.out; left > 0; left -= l.strip) {
    const int32_t count = ms_smaller(left, l.strip);
    gather_strip(conv, runs, &l, x, &next, count, scratch, (int8_t *)spare);
    tiles.staging = count >= MS_STAGED_STRIP ? spare : NULL;
    for (int32_t first = 0; first < l.outs; first += 4) {
      /* For the M0, GCC would make one copy of this size a call that moves single bytes. */
      memcpy(tiles.requant, MS_ALIGNED(requants + 4 * first), sizeof tiles.requant / 2);
      memcpy(tiles.requant + 2, MS_ALIGNED(requants + 4 * first + 8), sizeof tiles.requant / 2);
      tiles.absent = 4 - ms_smaller(l.outs - first, 4);
      tiles.out = out + first;
      tiles.last_out = tiles.out + (count - 1) * l.outs;
      tiles.weights = weights + (first >> 1) * l.depth;
      ms_multiply_tiles(&tiles);
    }
    out += count * l.outs;
  }
}
