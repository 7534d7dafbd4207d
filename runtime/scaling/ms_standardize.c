/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_float.h"

void ms_standardize(const float *x, int32_t length, int32_t channels, const float *mean, const float *gain,
                    float limit, float *out) {
  const uint32_t within = limit > 0.0f ? ms_bits(limit) << 1 : 0;
  for (int32_t t = 0; t < length; ++t) {
    for (int32_t c = 0; c < channels; ++c) {
      float z = (*x++ - mean[c]) * gain[c];
      /* Comparing bits is quicker, and settles the usual case. */
      if (MS_RARELY(ms_bits(z) << 1 >= within)) {
        z = z < limit ? z : limit;
        z = z > -limit ? z : -limit;
      }
      *out++ = z;
    }
  }
}
