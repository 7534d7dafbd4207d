/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_features.h"

void ms_mean_change(const float *x, int32_t length, int32_t channels, float *out) {
  for (int32_t c = 0; c < channels; ++c, ++x) {
    float sum = 0.0f;
    for (int32_t t = 1; t < length; ++t) sum += ms_abs(x[t * channels] - x[(t - 1) * channels]);
    out[c] = ms_ratio(sum, (float)(length - 1));
  }
}
