/* SPDX-License-Identifier: 0BSD */
#include "ms_channel.h"

#include "ms_features.h"

void ms_standard_moment(const float *x, int32_t length, int32_t channels, int32_t order, float *out) {
  for (int32_t c = 0; c < channels; ++c, ++x) {
    const float mean = ms_channel_mean(x, length, channels);
    const float scale = ms_ratio(1.0f, ms_sqrt(ms_comoment(x, mean, x, mean, length, channels)));
    float sum = 0.0f;
    for (int32_t t = 0; t < length; ++t) {
      const float z = (x[t * channels] - mean) * scale, square = z * z;
      sum += square * (order == 3 ? z : square);
    }
    out[c] = sum / (float)length;
  }
}
