/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_features.h"

void ms_centroid(const float *x, int32_t length, int32_t channels, float *out) {
  for (int32_t c = 0; c < channels; ++c, ++x) {
    float total = 0.0f, weighted = 0.0f;
    for (int32_t k = 0; k < length; ++k) {
      total += x[k * channels];
      weighted += x[k * channels] * (float)k;
    }
    out[c] = ms_ratio(weighted, total);
  }
}
