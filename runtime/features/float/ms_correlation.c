/* SPDX-License-Identifier: 0BSD */
#include "ms_channel.h"

#include "ms_features.h"

void ms_correlation(const float *x, int32_t length, int32_t channels, const int32_t *pairs, int32_t count,
                    float *out) {
  for (int32_t i = 0; i < count; ++i, pairs += 2) {
    const float *a = x + pairs[0], *b = x + pairs[1];
    const float a_mean = ms_channel_mean(a, length, channels), b_mean = ms_channel_mean(b, length, channels);
    float aa = 0.0f, ab = 0.0f, bb = 0.0f;
    for (int32_t t = 0; t < length; ++t) {
      const float from_a = a[t * channels] - a_mean, from_b = b[t * channels] - b_mean;
      aa += from_a * from_a;
      ab += from_a * from_b;
      bb += from_b * from_b;
    }
    out[i] = ms_ratio(ab, ms_sqrt(aa) * ms_sqrt(bb));
  }
}
