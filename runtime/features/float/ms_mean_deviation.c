/* SPDX-License-Identifier: 0BSD */
#include "ms_channel.h"

#include "ms_features.h"

void ms_mean_deviation(const float *x, int32_t length, int32_t channels, float *out) {
  for (int32_t c = 0; c < channels; ++c, ++x) {
    const float mean = ms_channel_mean(x, length, channels);
    float sum = 0.0f;
    for (int32_t t = 0; t < length; ++t) sum += ms_abs(x[t * channels] - mean);
    out[c] = sum / (float)length;
  }
}
