/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_scaling.h"

void ms_from_doubles(const double *x, int32_t length, int32_t channels, const float *offsets, float *out) {
  for (int32_t t = 0; t < length; ++t) {
    for (int32_t c = 0; c < channels; ++c) *out++ = (float)(*x++ - (double)offsets[c]);
  }
}
