/* SPDX-License-Identifier: 0BSD */
#include "ms_steps.h"

typedef struct {
  int32_t a, b, c, d;
} four_t;

static inline void add_tap(four_t *sums, int32_t weight, int32_t a, int32_t b, int32_t c, int32_t d) {
  sums->a += weight * a;
  sums->b += weight * b;
  sums->c += weight * c;
  sums->d += weight * d;
}

/* Where outputs and taps are both one row apart, each tap needs only one new input. The four values take
 * turns at being the newest, so none is moved. */
static inline void add_sliding(four_t *sums, const int16_t *x, const int8_t *w, const int8_t *end) {
  int32_t p = x[0], q = x[1], r = x[2], s;
  for (x += 3;; x += 4) {
    add_tap(sums, *w++, p, q, r, s = x[0]);
    if (w == end) break;
    add_tap(sums, *w++, q, r, s, p = x[1]);
    if (w == end) break;
    add_tap(sums, *w++, r, s, p, q = x[2]);
    if (w == end) break;
    add_tap(sums, *w++, s, p, q, r = x[3]);
    if (w == end) break;
  }
}

/* Computes four outputs of one column at a time, so that they share each load of a weight. */
void ms_filter(const ms_filter_t *filter, const ms_conv_t *conv, int32_t plane_rows) {
  const int32_t taps = conv->rows.taps, dilation = conv->rows.dilation, stride = filter->row_stride;
  const int32_t next_column = conv->columns.dilation * plane_rows;
  const int8_t *last_weight = filter->weights + conv->columns.taps * taps;
  for (int32_t column = 0; column < filter->columns; ++column) {
    for (int32_t row = 0; row < filter->rows; row += 4) {
      four_t sums = {0, 0, 0, 0};
      int32_t top = column * filter->plane_step + row * stride;
      for (const int8_t *w = filter->weights; w != last_weight; w += taps, top += next_column) {
        const int16_t *x = filter->plane + top;
        if ((stride | dilation) == 1) {
          add_sliding(&sums, x, w, w + taps);
          continue;
        }
        for (int32_t tap = 0, at = 0; tap < taps; ++tap, at += dilation) {
          add_tap(&sums, w[tap], x[at], x[at + stride], x[at + 2 * stride], x[at + 3 * stride]);
        }
      }
      const ms_requant_t requant = filter->requant; /* Stores to out cannot alias these copies. */
      const int32_t step = filter->row_step, left = filter->rows - row;
      int8_t *out = filter->out + column * filter->column_step + row * step;
      out[0] = ms_requantize(&requant, sums.a);
      if (left > 1) out[step] = ms_requantize(&requant, sums.b);
      if (left > 2) out[2 * step] = ms_requantize(&requant, sums.c);
      if (left > 3) out[3 * step] = ms_requantize(&requant, sums.d);
    }
  }
}
