/* SPDX-License-Identifier: 0BSD */
#include "ms_channel.h"

#include "ms_float.h"

void ms_layer_norm_gradient(const float *dy, const float *x, int32_t rows, int32_t channels, float *out) {
  for (; rows > 0; --rows, x += channels, dy += channels) {
    const float mean = ms_channel_mean(x, channels, 1), dy_mean = ms_channel_mean(dy, channels, 1);
    const float variance = ms_comoment(x, mean, x, mean, channels, 1) + MS_LEAST_VARIANCE;
    const float slope = ms_comoment(x, mean, dy, 0.0f, channels, 1) / variance,
                gain = 1.0f / ms_sqrt(variance);
    for (int32_t c = 0; c < channels; ++c) *out++ = (dy[c] - dy_mean - (x[c] - mean) * slope) * gain;
  }
}
