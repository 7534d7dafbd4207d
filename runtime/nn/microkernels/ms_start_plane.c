/* SPDX-License-Identifier: 0BSD */
#include "ms_steps.h"

ms_plane_t ms_start_plane(const ms_conv_t *conv, int32_t first_row, int32_t rows, int32_t plane_rows,
                          int32_t zero, int16_t *plane) {
  const ms_axis_t *down = &conv->rows, *across = &conv->columns;
  const int32_t height = (rows - 1) * down->stride + (down->taps - 1) * down->dilation + 1;
  const int32_t width = (across->out - 1) * across->stride + (across->taps - 1) * across->dilation + 1;
  for (int32_t i = 0; i < width * plane_rows; ++i) plane[i] = (int16_t)zero;

  const int32_t top = first_row * down->stride - down->pad, above = top < 0 ? -top : 0;
  ms_plane_t shape = {.rows = ms_smaller(top + height, down->in) - (top + above),
                      .columns = ms_smaller(width - across->pad, across->in),
                      .row_step = across->in * conv->ins,
                      .column_step = conv->ins,
                      .in_start = (top + above) * across->in * conv->ins,
                      .plane_start = across->pad * plane_rows + above,
                      .plane_rows = plane_rows};
  if (shape.rows <= 0) shape.columns = 0;
  return shape;
}
