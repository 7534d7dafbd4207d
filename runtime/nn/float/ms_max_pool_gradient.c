/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_float.h"

void ms_max_pool_gradient(const ms_conv_t *pool, const float *x, const float *dy, float *out) {
  const int32_t channels = pool->ins;
  for (int32_t i = 0; i < pool->rows.in * pool->columns.in * channels; ++i) out[i] = 0.0f;
  for (int32_t i = 0; i < pool->rows.out * pool->columns.out * channels; ++i) {
    int32_t best = -1;
    for (int32_t tap = 0; tap < pool->rows.taps * pool->columns.taps; ++tap) {
      const int32_t at = ms_pixel_read(pool, i / channels, tap) * channels + i % channels;
      if (at >= 0 && (best < 0 || x[at] > x[best])) best = at;
    }
    out[best] += dy[i];
  }
}
