/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_float.h"

/* Four neighbouring filters share each input's load. With a `step` of 0, all four are one filter. */
static void filter_pixel(const ms_conv_t *conv, ms_span_t down, ms_span_t across, const float *x,
                         const float *weights, int32_t step, float sums[4]) {
  const int32_t ins = conv->ins, outs = conv->outs;
  float a = sums[0], b = sums[1], c = sums[2], d = sums[3];
  for (int32_t i = 0; i < down.count; ++i) {
    for (int32_t j = 0; j < across.count; ++j) {
      const int32_t row = down.at + i * conv->rows.dilation, column = across.at + j * conv->columns.dilation;
      const float *in = x + (row * conv->columns.in + column) * ins;
      const float *tap = weights + ((down.tap + i) * conv->columns.taps + across.tap + j) * ins * outs;
      for (int32_t k = 0; k < ins; ++k) {
        const float *w = tap + k * outs;
        a += in[k] * w[0];
        b += in[k] * w[step];
        c += in[k] * w[2 * step];
        d += in[k] * w[3 * step];
      }
    }
  }
  sums[0] = a;
  sums[1] = b;
  sums[2] = c;
  sums[3] = d;
}

void ms_conv_f32(const ms_conv_t *conv, const float *x, const float *weights, const float *bias, int32_t relu,
                 float *out) {
  for (int32_t row = 0; row < conv->rows.out; ++row) {
    for (int32_t column = 0; column < conv->columns.out; ++column) {
      const ms_span_t down = ms_span(&conv->rows, row), across = ms_span(&conv->columns, column);
      for (int32_t o = 0; o < conv->outs;) {
        const int32_t step = o + 4 <= conv->outs;
        float sums[4] = {bias[o], bias[o + step], bias[o + 2 * step], bias[o + 3 * step]};
        filter_pixel(conv, down, across, x, weights + o, step, sums);
        for (int32_t i = 0; i <= 3 * step; ++i, ++o) *out++ = relu && sums[i] < 0.0f ? 0.0f : sums[i];
      }
    }
  }
}
