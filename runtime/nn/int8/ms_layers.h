/* SPDX-License-Identifier: 0BSD */
/* These kernels are the int8 convolutions and dense layers.
 *
 * Weights are aligned to 4 bytes, in panels of four filters. A 16-bit weight is a pair, 256 * w[f + 1] +
 * w[f], so that one product serves two filters; subtracting the product of the low byte separates them again.
 * For each four inputs k, a panel has eight pairs: filters 0 and 1 at k = 0, 2; filters 2 and 3 at k = 0, 2;
 * then both at k = 1, 3.
 *
 * Biases include the input's zero point, so inputs are used as they are, and padded with that zero point.
 * `scales` has a multiplier and a shift for each filter, or one for all.
 *
 * A layer is "quick", and may use the fast kernels, if it has shifts from -22 to -1, and sums within 2^30.
 * Where it has pairs, their high halves have no -128, and magnitudes that sum to under 65,536 for each
 * filter. */
#ifndef MS_LAYERS_H
#define MS_LAYERS_H

#include "ms_int8.h"

typedef struct {
  int32_t depth, outs; /* These count the inputs of one filter, and the filters. */
  int32_t in_zero, out_zero;
  int32_t scale_step; /* This is 2, or 0 if the filters share a scale. */
  /* A convolution computes this many pixels at a time, and a depthwise one this many rows. For a dense
   * layer, it is the number of panels that can take the fast path. */
  int32_t strip;
} ms_layer_t;

/* These are the requantisation constants of one filter of a quick layer. The offset combines the rounding
 * and the zero point. `requants` has these four values for each filter. */
typedef struct {
  int32_t twice_bias, multiplier, offset, right_shift;
} ms_requant_t;

/* A pair cannot hold -128 in its high half, and has -127 there. `lowest` has the filter and the input of each
 * such weight, in order of filter, and then -1. */
void ms_dense_s8(const ms_layer_t *layer, const int8_t *x, const int16_t *weights, const int32_t *biases,
                 const int32_t *scales, const int32_t *lowest, int8_t *out);

/* What one output pixel reads is `count` runs of neighbouring values, each padded to `length`, a multiple of
 * 4. They lie `pitch` apart, or unevenly if that is 0. */
typedef struct {
  int32_t count, length, pitch;
} ms_runs_t;

/* Runs a dense layer for each pixel. It takes any layer, and scratch holds only `depth` bytes. */
void ms_conv_by_pixel_s8(const ms_conv_t *conv, const ms_runs_t *runs, const ms_layer_t *layer,
                         const int8_t *x, const int16_t *weights, const int32_t *biases,
                         const int32_t *scales, const int32_t *lowest, int8_t *scratch, int8_t *out);

/* This is about twice as fast as the kernel by pixel, but takes only quick layers. It reads a whole strip
 * before it writes any of it. scratch holds depth * (2 * strip + 1) bytes, or 3 * depth more from
 * MS_STAGED_STRIP on. */
void ms_conv_s8(const ms_conv_t *conv, const ms_runs_t *runs, const ms_layer_t *layer, const int8_t *x,
                const int16_t *weights, const int32_t *requants, int16_t *scratch, int8_t *out);
/* From this many pixels, copying a panel to RAM costs less than reading it from flash for every two. */
#define MS_STAGED_STRIP 8

/* The weights are laid out as [outs][columns][rows]. This kernel takes any layer, and its biases leave the
 * zero point out. */
void ms_depthwise_s8(const ms_conv_t *conv, const ms_layer_t *layer, const int8_t *x, const int8_t *weights,
                     const int32_t *biases, const int32_t *scales, int8_t *out);
/* This takes a quick layer on a signal with no padding, and as many outputs as inputs, which are a multiple
 * of 4. It has almost no set-up, so it suits the few new rows of a stream. The weights are laid out as [outs
 * / 4][taps][4]. */
void ms_depthwise_signal_s8(const ms_conv_t *conv, const int8_t *x, const int8_t *weights,
                            const int32_t *requants, int8_t *out);
/* This is several times as fast as the plain depthwise kernel, but takes only quick layers. scratch holds
 * a plane: one channel of a strip's inputs with their padding, in columns of `plane_rows`. A plane is read
 * whole before its channel is written. With `is_3x3`, for undilated taps and a row stride of 1 or 2,
 * outputs go two at a time and columns are MS_PLANE_ROWS long. Otherwise they go four at a time, and a
 * column has room for the last four. */
void ms_depthwise_by_plane_s8(const ms_conv_t *conv, const ms_layer_t *layer, int32_t plane_rows,
                              int32_t is_3x3, const int8_t *x, const int8_t *weights, const int32_t *requants,
                              int16_t *scratch, int8_t *out);
#define MS_PLANE_ROWS 32

#endif
