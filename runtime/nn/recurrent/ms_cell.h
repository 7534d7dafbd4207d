/* SPDX-License-Identifier: 0BSD */
/* This is FastGRNN's recurrent cell (Kusupati and others, 2018). With sum = x W + state U:
 *
 *   gate = logistic(sum + gate bias), update = tanh(sum + update bias)
 *   state = (zeta * (1 - gate) + nu) * update + gate * state
 *
 * Unless it is `gated`, the gate ignores the sum, which gives FastRNN. `coefficients` are four rows of a
 * value for each unit: the two biases, zeta and nu. */
#ifndef MS_CELL_H
#define MS_CELL_H

#include "ms_int8.h"

/* `next` may be `state`, and `updates` may be `sums`. */
void ms_cell_step(const float *sums, const float *state, const float *coefficients, int32_t units,
                  int32_t gated, float *next, float *gates, float *updates);
/* Adds to `totals` the coefficients' gradients. Its fifth row, the state's gradient, goes back one step, but
 * for the part that passes through U. `deltas` is the sum's gradient. */
void ms_cell_step_back(const float *state, const float *gates, const float *updates,
                       const float *coefficients, int32_t units, int32_t gated, float *deltas, float *totals);

/* In 16 bits, sums and biases have this many fractional bits, and zeta, nu and the tanh table 14. */
#define MS_SUM_BITS 10
/* The table has tanh from 0 to 4, in steps of 1/32. */
#define MS_TANH_STEPS 128

static inline int16_t ms_saturate_16(int32_t x) { return (int16_t)ms_clamped(x, -32767, 32767); }

typedef struct {
  int32_t ins, outs, multiplier, shift;
  int32_t adds; /* If this is set, the product is added to what `out` holds. */
} ms_matrix_t;

/* The weights are laid out as [out][in]. */
void ms_product_s16(const ms_matrix_t *matrix, const int8_t *weights, const int16_t *x, int16_t *out);
/* For each output, `entries` has a count, then that many pairs of an input's number and its weight plus 128.
 */
void ms_sparse_product_s16(const ms_matrix_t *matrix, const uint8_t *entries, const int16_t *x, int16_t *out);
void ms_cell_step_s16(const int16_t *sums, const int16_t *coefficients, const int16_t *tanh_table,
                      int32_t units, int32_t gated, int32_t state_bits, int16_t *state);
void ms_levels_to_s16(const int8_t *x, int32_t count, int32_t zero, int16_t *out);
void ms_s16_to_levels(const int16_t *x, int32_t count, int32_t multiplier, int32_t shift, int32_t zero,
                      int8_t *out);

#endif
