/* SPDX-License-Identifier: 0BSD */
#include "ms_steps.h"

void ms_conv_by_pixel_s8(const ms_conv_t *conv, const ms_runs_t *runs, const ms_layer_t *layer,
                         const int8_t *x, const int16_t *weights, const int32_t *biases,
                         const int32_t *scales, const int32_t *lowest, int8_t *scratch, int8_t *out) {
  for (int32_t row = 0; row < conv->rows.out; ++row) {
    for (int32_t column = 0; column < conv->columns.out; ++column, out += layer->outs) {
      ms_gather_patch(conv, runs, layer->in_zero, x, row, column, scratch);
      ms_dense_s8(layer, scratch, weights, biases, scales, lowest, out);
    }
  }
}
