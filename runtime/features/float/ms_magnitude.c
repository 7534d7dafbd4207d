/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_features.h"

static inline float length_of(float a, float b, float c) { return ms_sqrt(a * a + b * b + c * c); }

void ms_magnitude(const float *x, int32_t length, int32_t channels, const int32_t *axes, int32_t sensors,
                  float *out) {
  for (const float *end = out + sensors; out != end; ++out, axes += 3) {
    const float *a = x + axes[0];
    int32_t t = 0;
    /* A sensor's axes are nearly always side by side, which makes for a much shorter loop. */
    if (axes[1] == axes[0] + 1 && axes[2] == axes[0] + 2) {
      for (; t != (length & ~1); t += 2) {
        const float *row = a + t * channels, *next = row + channels;
        const float first = length_of(row[0], row[1], row[2]), second = length_of(next[0], next[1], next[2]);
        out[t * sensors] = first;
        out[(t + 1) * sensors] = second;
      }
    }
    for (; t != length; ++t) {
      const float *row = x + t * channels;
      out[t * sensors] = length_of(row[axes[0]], row[axes[1]], row[axes[2]]);
    }
  }
}
