/* SPDX-License-Identifier: 0BSD */
/* This is an extended Kalman filter in square-root form. It keeps a triangular root of the covariance and
 * changes it only by rotations, so rounding cannot make the covariance indefinite. */
#ifndef MS_KALMAN_H
#define MS_KALMAN_H

#include <stdint.h>

/* A belief is the filter's estimate of n states. It holds a 1, the number of fixes rejected in a row, the
 * n means, and the n rows of the covariance's root. */
enum { MS_BELIEF_REFUSALS = 1, MS_BELIEF_MEANS = 2 };

/* Each row of `jacobian` has an equation's derivatives by the n states, and then by `noises` independent
 * variables of unit variance. scratch holds n * (n + noises) values. */
void ms_kalman_predict(const float *belief, int32_t n, const float *means, const float *jacobian,
                       int32_t noises, float *scratch, float *out);

/* A fix has m measured values. One that is a NaN or beyond +-1e12 counts as missing. A fix that is more
 * than `gate` standard deviations from `expected` is rejected. After `patience` rejections in a row, the
 * filter counts as lost, and takes the next fix with the covariance of `first`. scratch holds (m + n) * (m
 * + n + noises) + m values. */
void ms_kalman_update(const float *belief, const float *first, int32_t n, const float *fix,
                      const float *expected, const float *jacobian, int32_t m, int32_t noises, float gate,
                      int32_t patience, float *scratch, float *out);

/* Writes the means, the covariance, and the number of fixes rejected in a row. */
void ms_kalman_report(const float *belief, int32_t n, float *out);

/* Copies one row of the Jacobian, multiplying its derivatives by the states with the covariance's root. */
void ms_kalman_spread(const float *belief, int32_t n, const float *jacobian, int32_t noises, float *out);

/* Rotates the columns until the matrix is lower triangular. Its product with its transpose stays the same. */
void ms_triangulate(float *matrix, int32_t rows, int32_t columns);

/* Converts a position to metres east and north of an origin, on the plane that touches WGS 84 there.
 * Angles are in 1e-7 degrees, as GNSS receivers give them. */
void ms_to_local(int32_t origin_latitude, int32_t origin_longitude, int32_t latitude, int32_t longitude,
                 float *east_north);

#endif
