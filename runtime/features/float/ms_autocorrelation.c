/* SPDX-License-Identifier: 0BSD */
#include "ms_channel.h"

#include "ms_features.h"

void ms_autocorrelation(const float *x, int32_t length, int32_t channels, int32_t lag, float *out) {
  const float overlap = (float)(length - lag) / (float)length;
  for (int32_t c = 0; c < channels; ++c, ++x) {
    const float mean = ms_channel_mean(x, length, channels);
    const float lagged = ms_comoment(x, mean, x + lag * channels, mean, length - lag, channels);
    out[c] = ms_ratio(lagged * overlap, ms_comoment(x, mean, x, mean, length, channels));
  }
}
