/* SPDX-License-Identifier: 0BSD */
/* These microkernels are the inner loops of the int8 layers. Each one with a _dsp.c or _m0.c file also has
 * a plain C version that gives the same bits. */
#ifndef MS_STEPS_H
#define MS_STEPS_H

#include "ms_layers.h"

/* Marks a function that is all assembly. It has no frame, so a stack canary or a profiler's call that the
 * compiler added would overwrite its arguments or its caller's stack. */
#if defined(__clang__)
#define MS_NAKED __attribute__((naked, no_instrument_function, no_stack_protector))
#elif defined(__GNUC__) && __GNUC__ >= 11
#define MS_NAKED \
  __attribute__((naked, no_instrument_function, no_profile_instrument_function, no_stack_protector))
#else
#define MS_NAKED __attribute__((naked, no_instrument_function, no_profile_instrument_function))
#endif

/* Keeps a loop over bytes from becoming a call of memcpy, where unaligned accesses are off. The C library's
 * was built with them on, and would fault. */
#if defined(__arm__) && !defined(__ARM_FEATURE_UNALIGNED)
#define MS_BYTEWISE(bytes) ((const volatile int8_t *)(bytes))
#else
#define MS_BYTEWISE(bytes) (bytes)
#endif

/* Recovers the sum of a pair's high filter, from the sums of the whole pair and of its low filter. */
static inline int32_t ms_high_sum(uint32_t pair, int32_t low) { return (int32_t)(pair - (uint32_t)low) >> 8; }

static inline int8_t ms_requantize(const ms_requant_t *requant, int32_t sum) {
  const int32_t twice = 2 * sum + requant->twice_bias;
  return ms_saturate(ms_add_high_product(requant->offset + (twice >> 31), twice, requant->multiplier) >>
                     requant->right_shift);
}

/* Adds the products of `depth` inputs, a multiple of 4, to `starts`, four for each panel. `out` gets those
 * sums or, if there are `scales`, their int8 values as given by ms_scale_down. */
typedef struct {
  const int16_t *weights;
  const int8_t *x;
  int32_t depth, panel_bytes, panels;
  const int32_t *starts;
  void *out;
  const int32_t *scales;
  int32_t scale_step, zero;
} ms_dot_t;

void ms_dot(const ms_dot_t *dot);

/* Copies what one output pixel reads, with its padding. */
void ms_gather_patch(const ms_conv_t *conv, const ms_runs_t *runs, int32_t zero, const int8_t *x, int32_t row,
                     int32_t column, int8_t *patch);

/* Two pixels share a column, in which each four inputs take eight places: the first pixel's 0 and 2, the
 * second's, and then likewise 1 and 3. This writes one pixel's. */
void ms_widen(const int8_t *x, const ms_runs_t *runs, int16_t *column);

/* This describes the product of one panel of weights with all the columns of a strip. */
typedef struct {
  ms_requant_t requant[4];
  int32_t absent; /* The layer's last panel lacks this many filters. */
  int8_t *out;    /* This starts at the first pixel's output, and the kernel advances it. */
  int32_t out_step;
  const int8_t *last_out;
  const int16_t *weights, *columns;
  int32_t depth;
  int16_t *staging; /* This is room in RAM for the panel, or NULL if it is not worth copying there. */
} ms_tiles_t;

void ms_multiply_tiles(ms_tiles_t *tiles);

/* For each of a panel's two pairs of filters, these are one pixel's sums with the low bytes and with the
 * pairs. */
typedef struct {
  uint32_t low0, pair0, low1, pair1;
} ms_panel_sums_t;

/* Without the DSP instructions, this multiplies a panel by the first or by both of a column's pixels. `sums`
 * has room for both. */
void ms_multiply_panel(const int16_t *w, const int16_t *x, int32_t depth, int32_t pixels,
                       ms_panel_sums_t *sums);
/* Writes one pixel's results for a panel's first `filters` filters, of which there is at least one. */
void ms_requantize_panel(const ms_requant_t *requant, const ms_panel_sums_t *panel, int32_t filters,
                         int8_t *out);

/* This says where the inputs of one strip of a depthwise layer lie, in the image and in the plane. */
typedef struct {
  int32_t rows, columns, row_step, column_step;
  int32_t in_start, plane_start, plane_rows;
} ms_plane_t;

/* Fills the plane with padding, and gives the shape of the strip of `rows` outputs from `first_row`. */
ms_plane_t ms_start_plane(const ms_conv_t *conv, int32_t first_row, int32_t rows, int32_t plane_rows,
                          int32_t zero, int16_t *plane);
void ms_gather_plane(const ms_plane_t *shape, const int8_t *channel, int16_t *plane);

/* This describes the filtering of one channel of a strip, whose inputs are in a plane. */
typedef struct {
  ms_requant_t requant;
  int32_t row_step, column_step, rows, columns; /* These describe the output. */
  int32_t row_stride, plane_step;
  const int16_t *plane;
  int8_t *out;
  const int8_t *weights;
} ms_filter_t;

void ms_filter(const ms_filter_t *filter, const ms_conv_t *conv, int32_t plane_rows);
void ms_filter_3x3(const ms_filter_t *filter);

static inline int8_t ms_requantize_by(const int32_t *requant, int32_t sum) {
  const ms_requant_t constants = {requant[0], requant[1], requant[2], requant[3]};
  return ms_requantize(&constants, sum);
}

static inline void ms_requantize_four(const int32_t sums[4], const int32_t *requants, int8_t *out) {
  out[0] = ms_requantize_by(requants, sums[0]);
  out[1] = ms_requantize_by(requants + 4, sums[1]);
  out[2] = ms_requantize_by(requants + 8, sums[2]);
  out[3] = ms_requantize_by(requants + 12, sums[3]);
}

/* Computes one row of ms_depthwise_signal_s8, from rows of x that lie `pitch` apart. */
void ms_filter_row(const int8_t *x, int32_t pitch, int32_t taps, int32_t channels, const int8_t *weights,
                   const int32_t *requants, int8_t *out);

/* Writes the larger of each two values. out may be either input, or start before it. */
void ms_larger(const int8_t *a, const int8_t *b, int32_t count, int8_t *out);

#endif
