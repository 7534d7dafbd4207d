/* SPDX-License-Identifier: 0BSD */
#include "ms_steps.h"

void ms_depthwise_by_plane_s8(const ms_conv_t *conv, const ms_layer_t *layer, int32_t plane_rows,
                              int32_t is_3x3, const int8_t *x, const int8_t *weights, const int32_t *requants,
                              int16_t *scratch, int8_t *out) {
  const ms_layer_t l = *layer; /* Stores to out cannot alias this copy. */
  const int32_t multiplier = l.outs / conv->ins;
  ms_filter_t filter;
  filter.row_step = conv->columns.out * l.outs;
  filter.column_step = l.outs;
  filter.columns = conv->columns.out;
  filter.row_stride = conv->rows.stride;
  filter.plane_step = conv->columns.stride * plane_rows;
  filter.plane = scratch;
  for (int32_t first_row = 0; first_row < conv->rows.out; first_row += l.strip) {
    filter.rows = ms_smaller(conv->rows.out - first_row, l.strip);
    const ms_plane_t shape = ms_start_plane(conv, first_row, filter.rows, plane_rows, l.in_zero, scratch);
    const int8_t *channel = x;
    for (int32_t o = 0, next_input = 0; o < l.outs; ++o) {
      if (o == next_input) {
        ms_gather_plane(&shape, channel++, scratch);
        next_input += multiplier;
      }
      filter.requant =
          (ms_requant_t){requants[4 * o], requants[4 * o + 1], requants[4 * o + 2], requants[4 * o + 3]};
      filter.weights = weights + l.depth * o;
      filter.out = out + first_row * filter.row_step + o;
      if (is_3x3) {
        ms_filter_3x3(&filter);
      } else {
        ms_filter(&filter, conv, plane_rows);
      }
    }
  }
}
