/* SPDX-License-Identifier: 0BSD */
/* These kernels are the float layers and their gradients. Element-wise kernels may write over their first
 * input. */
#ifndef MS_FLOAT_H
#define MS_FLOAT_H

#include "ms_conv.h"

/* These repeat b's `period` values along a's `count`. */
void ms_add_f32(const float *a, int32_t count, const float *b, int32_t period, int32_t relu, float *out);
void ms_subtract_f32(const float *a, int32_t count, const float *b, int32_t period, float *out);
void ms_multiply_f32(const float *a, int32_t count, const float *b, int32_t period, float *out);

void ms_clamp_f32(const float *x, int32_t count, float low, float high, float *out);
void ms_logistic(const float *x, int32_t count, float *out);
void ms_tanh(const float *x, int32_t count, float *out);

/* Normalisation adds this to a variance. */
#define MS_LEAST_VARIANCE 1e-5f
/* Computes 1 / sqrt(x + MS_LEAST_VARIANCE). */
void ms_inverse_root(const float *x, int32_t count, float *out);
/* Gives each row a mean of 0 and a variance of 1. */
void ms_layer_norm(const float *x, int32_t rows, int32_t channels, float *out);
void ms_layer_norm_gradient(const float *dy, const float *x, int32_t rows, int32_t channels, float *out);

/* Computes the mean of the squared differences. */
void ms_squared_error(const float *a, const float *b, int32_t count, float *out);
/* Computes the RBF kernel exp(-squared distance) from x to each of prototypes[depth][count]. */
void ms_closeness(const float *x, int32_t depth, const float *prototypes, int32_t count, float *out);

/* Computes log(x + 1e-12) for x >= 0. It spreads variances and powers evenly enough for 8 bits. */
void ms_compress(const float *x, int32_t count, float *out);
/* Computes (x - mean) * gain for each channel, clamped to +-limit. */
void ms_standardize(const float *x, int32_t length, int32_t channels, const float *mean, const float *gain,
                    float limit, float *out);
void ms_softmax_f32(const float *x, int32_t count, float *out);
/* Computes the sum of -target * log softmax(x). */
void ms_cross_entropy(const float *x, const float *target, int32_t count, float *out);

/* The weights are laid out as [tap][in][out]. */
void ms_conv_f32(const ms_conv_t *conv, const float *x, const float *weights, const float *bias, int32_t relu,
                 float *out);
/* The weights are laid out as [tap][out]. */
void ms_depthwise_f32(const ms_conv_t *conv, const float *x, const float *weights, const float *bias,
                      int32_t relu, float *out);
void ms_pool_f32(const ms_conv_t *pool, int32_t averages, const float *x, float *out);

/* Set `by_channel` for a depthwise layer. The transposed weights are laid out as [tap][out][in]. */
void ms_conv_input_gradient(const ms_conv_t *conv, int32_t by_channel, const float *dy,
                            const float *transposed, float *out);
void ms_conv_weight_gradient(const ms_conv_t *conv, int32_t by_channel, const float *x, const float *dy,
                             float *out);
void ms_relu_gradient(const float *dy, const float *y, int32_t count, float *out);
/* Gives each pool's gradient to its first largest cell. */
void ms_max_pool_gradient(const ms_conv_t *pool, const float *x, const float *dy, float *out);
void ms_transpose_f32(const float *x, int32_t rows, int32_t columns, float *out);

/* Adds x[i] to sums[i * step]. */
void ms_add_spaced(const float *x, int32_t count, int32_t step, float *sums);

#endif
