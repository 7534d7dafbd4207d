/* SPDX-License-Identifier: 0BSD */
#include "ms_steps.h"

void ms_depthwise_signal_s8(const ms_conv_t *conv, const int8_t *x, const int8_t *weights,
                            const int32_t *requants, int8_t *out) {
  const int32_t channels = conv->outs;
  for (int32_t row = 0; row < conv->rows.out; ++row) {
    ms_filter_row(x + row * conv->rows.stride * channels, conv->rows.dilation * channels, conv->rows.taps,
                  channels, weights, requants, out + row * channels);
  }
}
