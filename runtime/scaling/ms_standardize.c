/* SPDX-License-Identifier: 0BSD */
#include "ms_channel.h"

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
    for (const float *end = mean + (channels & ~3); m != end; x += 4, m += 4, g += 4, out += 4) {
      const ms_four_t values = ms_four_from(x, 1), means = ms_four_from(m, 1), gains = ms_four_from(g, 1);
      out[0] = limited((values.a - means.a) * gains.a, limit, within);
      out[1] = limited((values.b - means.b) * gains.b, limit, within);
      out[2] = limited((values.c - means.c) * gains.c, limit, within);
      out[3] = limited((values.d - means.d) * gains.d, limit, within);
    }
    while (m != mean + channels) *out++ = limited((*x++ - *m++) * *g++, limit, within);
  }
}
