/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_features.h"

static inline float length_of(float a, float b, float c) { return ms_sqrt(a * a + b * b + c * c); }

void ms_magnitude(const float *x, int32_t length, int32_t channels, const int32_t *axes, int32_t sensors,
                  float *out) {
  for (const float *end = out + sensors; out != end; ++out, axes += 3) {
    const float *a = x + axes[0], *b = x + axes[1], *c = x + axes[2];
    float *to = out;
    for (int32_t left = length;; a += channels, b += channels, c += channels, to += sensors) {
      MS_OPAQUE(a);
      MS_OPAQUE(b);
      MS_OPAQUE(c);
      *to = length_of(*a, *b, *c);
      if (--left == 0) break;
    }
  }
}
