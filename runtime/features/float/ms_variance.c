/* SPDX-License-Identifier: 0BSD */
#include "ms_channel.h"

#include "ms_features.h"

void ms_variance(const float *x, int32_t length, int32_t channels, float *out) {
  for (int32_t c = 0; c < channels; ++c, ++x) {
    const float mean = ms_channel_mean(x, length, channels);
    out[c] = ms_comoment(x, mean, x, mean, length, channels);
  }
}
