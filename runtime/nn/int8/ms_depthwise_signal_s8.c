/* SPDX-License-Identifier: 0BSD */
#include "ms_layers.h"

static inline int8_t finished(const ms_layer_t *l, int32_t sum, int32_t bias, const int32_t *scale) {
  return ms_saturate(
      ms_wrapping_add(ms_rescale(ms_wrapping_add(sum, bias), scale[0], scale[1]), l->out_zero));
}

/* It is a function of its own, so that the loop has every register. */
#ifdef __GNUC__
__attribute__((noinline))
#endif
static void
sum_four(const int8_t *x, int32_t pitch, const int8_t *w, const int8_t *end, int32_t *sums) {
  int32_t a = 0, b = 0, c = 0, d = 0;
  for (;; x += pitch) {
    a += x[0] * w[0];
    b += x[1] * w[1];
    c += x[2] * w[2];
    d += x[3] * w[3];
    if ((w += 4) == end) break;
  }
  sums[0] = a;
  sums[1] = b;
  sums[2] = c;
  sums[3] = d;
}

void ms_depthwise_signal_s8(const ms_conv_t *conv, const ms_layer_t *layer, const int8_t *x,
                            const int8_t *weights, const int32_t *biases, const int32_t *scales,
                            int8_t *out) {
  const ms_layer_t l = *layer; /* Stores to out cannot alias this copy. */
  const int32_t rows = conv->rows.out, step = conv->rows.stride * l.outs,
                pitch = conv->rows.dilation * l.outs;
  for (int32_t row = 0; row < rows; ++row) {
    const int8_t *w = weights;
    const int32_t *scale = scales;
    for (int32_t o = 0; o < l.outs; o += 4, w += 4 * l.depth) {
      int32_t sums[4];
      sum_four(x + row * step + o, pitch, w, w + 4 * l.depth, sums);
      for (int32_t i = 0; i < 4; ++i, scale += l.scale_step)
        *out++ = finished(&l, sums[i], biases[o + i], scale);
    }
  }
}
