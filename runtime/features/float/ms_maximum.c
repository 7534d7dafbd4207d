/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_features.h"

void ms_maximum(const float *x, int32_t length, int32_t channels, float *out) {
  for (int32_t c = 0; c < channels; ++c, ++x) {
    float most = x[0];
    for (int32_t t = 1; t < length; ++t) most = x[t * channels] > most ? x[t * channels] : most;
    out[c] = most;
  }
}
