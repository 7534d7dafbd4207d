/* SPDX-License-Identifier: 0BSD */
#include "ms_layers.h"

void ms_depthwise_s8(const ms_conv_t *conv, const ms_layer_t *layer, const int8_t *x, const int8_t *weights,
                     const int32_t *biases, const int32_t *scales, int8_t *out) {
  const ms_conv_t c = *conv; /* Stores to out cannot alias these copies. */
  const ms_layer_t l = *layer;
  const int32_t multiplier = c.outs / c.ins, row_step = c.rows.dilation * c.columns.in * c.ins;
  for (int32_t pixel = 0; pixel < c.rows.out * c.columns.out; ++pixel) {
    const ms_span_t down = ms_span(&c.rows, pixel / c.columns.out),
                    across = ms_span(&c.columns, pixel % c.columns.out);
    for (int32_t o = 0; o < c.outs; ++o) {
      const int32_t corner =
          (down.at * c.columns.in + across.at) * c.ins + (multiplier == 1 ? o : o / multiplier);
      int32_t sum = 0;
      for (int32_t j = 0; j < across.count; ++j) {
        const int8_t *w = weights + o * l.depth + (across.tap + j) * c.rows.taps + down.tap;
        int32_t at = corner + j * c.columns.dilation * c.ins;
        for (const int8_t *end = w + down.count; w != end; at += row_step) sum += (x[at] - l.in_zero) * *w++;
      }
      const int32_t *scale = scales + o * l.scale_step;
      *out++ = ms_saturate(
          ms_wrapping_add(ms_rescale(ms_wrapping_add(sum, biases[o]), scale[0], scale[1]), l.out_zero));
    }
  }
}
