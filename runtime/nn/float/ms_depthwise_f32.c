/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_float.h"

void ms_depthwise_f32(const ms_conv_t *conv, const float *x, const float *weights, const float *bias,
                      int32_t relu, float *out) {
  const ms_conv_t c = *conv;
  for (int32_t pixel = 0; pixel < c.rows.out * c.columns.out; ++pixel) {
    const ms_span_t down = ms_span(&c.rows, pixel / c.columns.out),
                    across = ms_span(&c.columns, pixel % c.columns.out);
    for (int32_t o = 0; o < c.outs; ++o) {
      const int32_t channel = o / (c.outs / c.ins);
      float sum = bias[o];
      for (int32_t i = 0; i < down.count; ++i) {
        const int32_t in = (down.at + i * c.rows.dilation) * c.columns.in + across.at;
        const int32_t tap = (down.tap + i) * c.columns.taps + across.tap;
        for (int32_t j = 0; j < across.count; ++j) {
          sum += x[(in + j * c.columns.dilation) * c.ins + channel] * weights[(tap + j) * c.outs + o];
        }
      }
      *out++ = relu && sum < 0.0f ? 0.0f : sum;
    }
  }
}
