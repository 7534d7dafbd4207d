/* SPDX-License-Identifier: 0BSD */
#include "ms_steps.h"

#if !MS_DSP

static void put(const ms_dot_t *dot, int32_t filter, int32_t products) {
  const int32_t sum = ms_wrapping_add(dot->starts[filter], products);
  if (dot->scales) {
    const int32_t *scale = dot->scales + filter * dot->scale_step;
    ((int8_t *)dot->out)[filter] = ms_saturate(ms_scale_down(2 * sum, scale[0], scale[1]) + dot->zero);
  } else {
    ((int32_t *)dot->out)[filter] = sum;
  }
}

void ms_dot(const ms_dot_t *dot) {
  for (int32_t half = 0; half < 2 * dot->panels; ++half) {
    const int16_t *w = dot->weights + (half >> 1) * (dot->panel_bytes >> 1) + 2 * (half & 1);
    uint32_t pair = 0;
    int32_t low = 0;
    for (const int8_t *x = dot->x, *end = x + dot->depth; x != end; x += 4) {
      const int16_t *at = w + 2 * (x - dot->x);
      pair += (uint32_t)(at[0] * x[0] + at[1] * x[2] + at[4] * x[1] + at[5] * x[3]);
      low += (int8_t)at[0] * x[0] + (int8_t)at[1] * x[2] + (int8_t)at[4] * x[1] + (int8_t)at[5] * x[3];
    }
    put(dot, 2 * half, low);
    put(dot, 2 * half + 1, ms_high_sum(pair, low));
  }
}

#endif
