/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_float.h"

static inline float limited(float z, float limit, uint32_t within) {
  /* Comparing bits is quicker, and settles the usual case. */
  if (MS_RARELY(ms_bits(z) << 1 >= within)) {
    z = z < limit ? z : limit;
    z = z > -limit ? z : -limit;
  }
  return z;
}

void ms_standardize(const float *x, int32_t length, int32_t channels, const float *mean, const float *gain,
                    float limit, float *out) {
  const uint32_t within = limit > 0.0f ? ms_bits(limit) << 1 : 0;
  for (int32_t t = 0; t < length; ++t) {
    const float *m = mean, *g = gain;
    for (const float *end = mean + (channels & ~1); m != end; x += 2, m += 2, g += 2, out += 2) {
      const float first = (x[0] - m[0]) * g[0], second = (x[1] - m[1]) * g[1];
      out[0] = limited(first, limit, within);
      out[1] = limited(second, limit, within);
    }
    if (channels & 1) *out++ = limited((*x++ - *m) * *g, limit, within);
  }
}
