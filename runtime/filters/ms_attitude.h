/* SPDX-License-Identifier: 0BSD */
/* These kernels follow the tilt of an IMU through one window of rows with `channels` values. `axes` has the
 * channels of the accelerometer's x, y and z, then the gyroscope's, and then any other sensor's. `step` turns
 * a gyroscope's reading into the radians of one row. `usual_up` is the unit vector, in the sensor's axes,
 * that usually points up. */
#ifndef MS_ATTITUDE_H
#define MS_ATTITUDE_H

#include <stdint.h>

#include "ms_math.h"

/* An attitude is the unit vector that points up at the window's last row, and then the rate of turn. */
enum { MS_ATTITUDE_TURN = 3, MS_ATTITUDE_VALUES = 4 };

/* Up is the direction of the mean force, once the gyroscope has carried each row's to the last row. The turn
 * is that of the heading over the last `stride` rows, in the gyroscope's unit. It ignores nodding and
 * swaying, even in circles. */
void ms_attitude(const float *x, int32_t length, int32_t channels, const int32_t *axes, float step,
                 const float *usual_up, int32_t stride, float *out);

/* Gives the readings of `sensors` three-axis sensors as they would be if the IMU kept its usual tilt, and its
 * last heading throughout. Other channels are copied. */
void ms_level(const float *x, int32_t length, int32_t channels, const int32_t *axes, int32_t sensors,
              float step, const float *usual_up, const float *attitude, float *out);

typedef struct {
  float x, y, z;
} ms_vector_t;

static inline ms_vector_t ms_vector_at(const float *row, const int32_t *axes, float gain) {
  const ms_vector_t v = {gain * row[axes[0]], gain * row[axes[1]], gain * row[axes[2]]};
  return v;
}

static inline float ms_vector_dot(ms_vector_t a, ms_vector_t b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static inline ms_vector_t ms_vector_cross(ms_vector_t a, ms_vector_t b) {
  const ms_vector_t v = {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  return v;
}

/* Computes a + gain * b. */
static inline ms_vector_t ms_vector_add(ms_vector_t a, float gain, ms_vector_t b) {
  const ms_vector_t v = {a.x + gain * b.x, a.y + gain * b.y, a.z + gain * b.z};
  return v;
}

/* Rotates v about `half`, whose length is the tangent of half the angle. This is Cayley's form, which keeps
 * lengths and needs no sine. */
static inline ms_vector_t ms_vector_rotate(ms_vector_t v, ms_vector_t half) {
  const ms_vector_t across = ms_vector_cross(half, v);
  return ms_vector_add(v, 2.0f / (1.0f + ms_vector_dot(half, half)),
                       ms_vector_add(across, 1.0f, ms_vector_cross(half, across)));
}

/* Computes 1 plus the cosine of the tilt. A sensor that is upside down has no heading, so this stays above 0.
 */
static inline float ms_uprightness(ms_vector_t up, ms_vector_t usual_up) {
  return ms_greater(1.0f + ms_vector_dot(up, usual_up), 0.01f);
}

#endif
