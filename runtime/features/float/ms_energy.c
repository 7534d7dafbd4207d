/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_features.h"

void ms_energy(const float *x, int32_t length, int32_t channels, float *out) {
  for (int32_t c = 0; c < channels; ++c, ++x) {
    float sum = 0.0f;
    for (int32_t t = 0; t < length; ++t) sum += x[t * channels] * x[t * channels];
    out[c] = sum;
  }
}
