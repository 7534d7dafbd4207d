/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_float.h"

void ms_pool_f32(const ms_conv_t *pool, int32_t averages, const float *x, float *out) {
  const int32_t channels = pool->ins;
  for (int32_t pixel = 0; pixel < pool->rows.out * pool->columns.out; ++pixel) {
    const ms_span_t down = ms_span(&pool->rows, pixel / pool->columns.out);
    const ms_span_t across = ms_span(&pool->columns, pixel % pool->columns.out);
    for (int32_t c = 0; c < channels; ++c) {
      const float *corner = x + (down.at * pool->columns.in + across.at) * channels + c;
      float sum = 0.0f, most = *corner;
      for (int32_t row = 0; row < down.count; ++row) {
        for (int32_t column = 0; column < across.count; ++column) {
          const float value = corner[(row * pool->columns.in + column) * channels];
          sum += value;
          most = value > most ? value : most;
        }
      }
      *out++ = averages ? sum / (float)(down.count * across.count) : most;
    }
  }
}
