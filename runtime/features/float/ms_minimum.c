/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_features.h"

void ms_minimum(const float *x, int32_t length, int32_t channels, float *out) {
  for (int32_t c = 0; c < channels; ++c, ++x) {
    float least = x[0];
    for (int32_t t = 1; t < length; ++t) least = x[t * channels] < least ? x[t * channels] : least;
    out[c] = least;
  }
}
