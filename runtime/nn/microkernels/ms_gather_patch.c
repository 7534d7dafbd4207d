/* SPDX-License-Identifier: 0BSD */
#include "ms_memory.h"
#include "ms_steps.h"

void ms_gather_patch(const ms_conv_t *conv, const ms_runs_t *runs, int32_t zero, const int8_t *x, int32_t row,
                     int32_t column, int8_t *patch) {
  const ms_span_t down = ms_span(&conv->rows, row), across = ms_span(&conv->columns, column);
  const int32_t ins = conv->ins, is_joined = conv->columns.dilation == 1;
  const int32_t tap_length = is_joined ? ins : runs->length;
  const int32_t row_length = is_joined ? runs->length : conv->columns.taps * runs->length;
  const int32_t bytes = is_joined ? across.count * ins : ins,
                pieces = is_joined ? across.count > 0 : across.count;
  ms_fill(patch, zero, runs->count * runs->length);
  for (int32_t piece = 0; piece < pieces; ++piece) {
    int32_t to = down.tap * row_length + (across.tap + piece) * tap_length;
    int32_t from = (down.at * conv->columns.in + across.at + piece * conv->columns.dilation) * ins;
    const int32_t from_step = conv->rows.dilation * conv->columns.in * ins;
    for (int32_t left = down.count; left > 0; --left, to += row_length, from += from_step) {
      ms_copy(patch + to, x + from, bytes);
    }
  }
}
