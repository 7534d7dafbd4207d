/* SPDX-License-Identifier: 0BSD */
#include <stddef.h>

#include "ms_steps.h"

#define FILTERS_AT_ONCE 16
/* The sum over this many inputs cannot overflow into the other half of its pair. */
#define DEPTH_AT_ONCE 512

/* The last few inputs go through a copy, so that nothing past x is read. */
static void add_products(ms_dot_t *dot, const int8_t *x, int32_t depth) {
  int8_t tail[4] = {0};
  for (const int8_t *end = x + depth; x < end; x += ms_smaller(dot->depth, (int32_t)(end - x))) {
    dot->x = x;
    dot->depth = ms_smaller((int32_t)(end - x) & ~3, DEPTH_AT_ONCE);
    if (dot->depth == 0) {
      /* A loop would become a call of memcpy, and add that to the program. */
      tail[0] = MS_BYTEWISE(x)[0];
      if (end - x > 1) tail[1] = MS_BYTEWISE(x)[1];
      if (end - x > 2) tail[2] = MS_BYTEWISE(x)[2];
      dot->x = tail;
      dot->depth = 4;
    }
    ms_dot(dot);
    dot->weights += 2 * dot->depth;
    dot->starts = (const int32_t *)dot->out;
  }
  dot->x = x;
}

/* Computes the filters from `first` on by the general path, which handles any weights and scales. */
static void finish_rest(const ms_layer_t *layer, int32_t first, const int8_t *x, const int16_t *weights,
                        const int32_t *biases, const int32_t *scales, const int32_t *lowest, int8_t *out) {
  const int32_t padded_depth = (layer->depth + 3) & ~3;
  int32_t sums[FILTERS_AT_ONCE];
  for (; first < layer->outs; first += FILTERS_AT_ONCE) {
    const int32_t count = ms_smaller(layer->outs - first, FILTERS_AT_ONCE);
    ms_dot_t dot = {weights + (first >> 1) * padded_depth,
                    x,
                    0,
                    4 * padded_depth,
                    (count + 3) >> 2,
                    biases + first,
                    sums,
                    NULL,
                    0,
                    0};
    add_products(&dot, x, layer->depth);
    for (int32_t filter = first; filter < first + count; ++filter) {
      const int32_t *scale = scales + filter * layer->scale_step;
      int32_t sum = sums[filter - first];
      for (; lowest[0] == filter; lowest += 2) sum = ms_wrapping_add(sum, -x[lowest[1]]);
      out[filter] = ms_saturate(ms_wrapping_add(ms_rescale(sum, scale[0], scale[1]), layer->out_zero));
    }
  }
}

void ms_dense_s8(const ms_layer_t *layer, const int8_t *x, const int16_t *weights, const int32_t *biases,
                 const int32_t *scales, const int32_t *lowest, int8_t *out) {
  if (layer->strip > 0) {
    const ms_dot_t quick = {weights, x,   layer->depth, 4 * layer->depth,  layer->strip,
                            biases,  out, scales,       layer->scale_step, layer->out_zero};
    ms_dot(&quick);
  }
  finish_rest(layer, 4 * layer->strip, x, weights, biases, scales, lowest, out);
}
