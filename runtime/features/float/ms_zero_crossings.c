/* SPDX-License-Identifier: 0BSD */
#include "ms_channel.h"

#include "ms_features.h"

void ms_zero_crossings(const float *x, int32_t length, int32_t channels, float *out) {
  for (int32_t c = 0; c < channels; ++c, ++x) {
    const float mean = ms_channel_mean(x, length, channels);
    int32_t crossings = 0, was_above = x[0] > mean;
    for (int32_t t = 1; t < length; ++t) {
      const int32_t above = x[t * channels] > mean;
      crossings += above ^ was_above;
      was_above = above;
    }
    out[c] = (float)crossings;
  }
}
