/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_float.h"

void ms_standardize(const float *x, int32_t length, int32_t channels, const float *mean, const float *gain,
                    float limit, float *out) {
  for (int32_t t = 0; t < length; ++t) {
    for (int32_t c = 0; c < channels; ++c) {
      const float z = (*x++ - mean[c]) * gain[c], capped = z < limit ? z : limit;
      *out++ = capped > -limit ? capped : -limit;
    }
  }
}
