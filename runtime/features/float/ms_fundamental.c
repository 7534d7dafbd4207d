/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_features.h"

void ms_fundamental(const float *x, int32_t length, int32_t channels, float *out) {
  ms_maximum(x, length, channels, out);
  for (int32_t c = 0; c < channels; ++c, ++x) {
    const float threshold = 0.09f * out[c];
    out[c] = 0.0f;
    for (int32_t k = 1; k + 1 < length; ++k) {
      const float *power = x + k * channels;
      if (*power >= threshold && *power > power[-channels] && *power > power[channels]) {
        out[c] = (float)k;
        break;
      }
    }
  }
}
