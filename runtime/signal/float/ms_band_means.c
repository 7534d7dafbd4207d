/* SPDX-License-Identifier: 0BSD */
#include "ms_fft.h"

#if !MS_FLOAT_ASSEMBLY

/* Sums one side of a triangle, from its peak outward. Weights fall evenly, so summing a running sum applies
 * them with no product for each bin. */
static inline float side(const float *power, int32_t stride, int32_t bins, float slope, float foot) {
  float running = bins & 1 ? power[0] : 0.0f, ramp = 0.0f;
  const float *end = power + bins * stride;
  for (power += (bins & 1) * stride; power != end; power += 2 * stride) {
    const float first = power[0], second = power[stride];
    ramp += running;
    running += first;
    ramp += running;
    running += second;
  }
  return slope * (foot * running + ramp);
}

void ms_band_means(const float *power, int32_t bands, const int32_t *spans, const float *shapes, float *out) {
  for (; bands > 0; --bands, spans += MS_SPAN_VALUES, shapes += MS_SHAPE_VALUES) {
    const float *peak = power + 2 * spans[0];
    const float below = side(peak, -2, spans[1], shapes[0], shapes[1]);
    const float above = side(peak + 2, 2, spans[2], shapes[2], shapes[3]);
    *out++ = (below + above) / shapes[4];
  }
}

#endif
