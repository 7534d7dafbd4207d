/* SPDX-License-Identifier: 0BSD */
/* These types describe the shape of a convolution or a pool, over an image of [rows][columns][channels]. */
#ifndef MS_CONV_H
#define MS_CONV_H

#include <stdint.h>

/* Output i reads the inputs i * stride - pad + tap * dilation. Those outside count as zero. */
typedef struct {
  int32_t in, out, taps, stride, dilation, pad;
} ms_axis_t;

/* A signal has one column, and a dense layer one tap. */
typedef struct {
  ms_axis_t rows, columns;
  int32_t ins, outs;
} ms_conv_t;

static inline int32_t ms_smaller(int32_t a, int32_t b) { return a < b ? a : b; }

/* The bounds apply one after the other. Clang 19 miscompiles `x < low ? low : ms_smaller(x, high)`: it infers
 * the call's range from the test, and then uses that range to remove the test. */
static inline int32_t ms_clamped(int32_t x, int32_t low, int32_t high) {
  const int32_t capped = ms_smaller(x, high);
  return capped < low ? low : capped;
}

/* These are the taps of one output that lie inside the input: `count` of them from `tap`, which reads
 * input `at`. */
typedef struct {
  int32_t tap, count, at;
} ms_span_t;

static inline ms_span_t ms_span(const ms_axis_t *axis, int32_t output) {
  ms_span_t span = {0, axis->taps, output * axis->stride - axis->pad};
  for (; span.count > 0 && span.at < 0; span.at += axis->dilation, ++span.tap) --span.count;
  while (span.count > 0 && span.at + (span.count - 1) * axis->dilation >= axis->in) --span.count;
  return span;
}

/* Returns the pixel of the input that a tap of an output pixel reads, or -1 for padding. */
static inline int32_t ms_pixel_read(const ms_conv_t *conv, int32_t pixel, int32_t tap) {
  const ms_axis_t *down = &conv->rows, *across = &conv->columns;
  const int32_t row = pixel / across->out * down->stride - down->pad + tap / across->taps * down->dilation;
  const int32_t column =
      pixel % across->out * across->stride - across->pad + tap % across->taps * across->dilation;
  return row < 0 || row >= down->in || column < 0 || column >= across->in ? -1 : row * across->in + column;
}

#endif
