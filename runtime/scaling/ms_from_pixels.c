/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_scaling.h"

void ms_from_pixels(const uint16_t *x, int32_t length, int32_t channels, const float *scales, float *out) {
  for (int32_t t = 0; t < length; ++t) {
    for (int32_t c = 0; c < channels; ++c) *out++ = (float)*x++ * scales[c];
  }
}
