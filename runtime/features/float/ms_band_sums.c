/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_features.h"

void ms_band_sums(const float *x, int32_t channels, const int32_t *edges, int32_t bands, float *out) {
  for (int32_t band = 0; band < bands; ++band) {
    for (int32_t c = 0; c < channels; ++c) {
      float sum = 0.0f;
      for (int32_t row = edges[band]; row < edges[band + 1]; ++row) sum += x[row * channels + c];
      *out++ = sum;
    }
  }
}
