/* SPDX-License-Identifier: 0BSD */
#include "ms_channel.h"

#include "ms_float.h"

void ms_layer_norm(const float *x, int32_t rows, int32_t channels, float *out) {
  for (; rows > 0; --rows, x += channels) {
    const float mean = ms_channel_mean(x, channels, 1);
    const float gain = 1.0f / ms_sqrt(ms_comoment(x, mean, x, mean, channels, 1) + MS_LEAST_VARIANCE);
    for (int32_t c = 0; c < channels; ++c) *out++ = (x[c] - mean) * gain;
  }
}
