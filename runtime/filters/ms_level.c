/* SPDX-License-Identifier: 0BSD */
#include "ms_attitude.h"

void ms_level(const float *x, int32_t length, int32_t channels, const int32_t *axes, int32_t sensors,
              float step, const float *usual_up, const float *attitude, float *out) {
  const ms_vector_t none = {0.0f, 0.0f, 0.0f}, usual = {usual_up[0], usual_up[1], usual_up[2]},
                    up = {attitude[0], attitude[1], attitude[2]};
  const ms_vector_t tilt = ms_vector_add(none, 1.0f / ms_uprightness(up, usual), ms_vector_cross(usual, up));
  /* These are the level axes, as the sensor sees them at row t. */
  ms_vector_t frame[3] = {{1.0f, 0.0f, 0.0f}, {0.0f, 1.0f, 0.0f}, {0.0f, 0.0f, 1.0f}};
  frame[0] = ms_vector_rotate(frame[0], tilt);
  frame[1] = ms_vector_rotate(frame[1], tilt);

  for (int32_t t = length - 1; t >= 0; --t) {
    const float *row = x + t * channels;
    float *level = out + t * channels;
    const ms_vector_t half = ms_vector_at(row, axes + 3, 0.5f * step);
    frame[2] = ms_vector_cross(frame[0], frame[1]);
    for (int32_t c = 0; c < channels; ++c) level[c] = row[c];
    for (const int32_t *own = axes; own != axes + 3 * sensors; own += 3) {
      const ms_vector_t reading = ms_vector_at(row, own, 1.0f);
      for (int32_t i = 0; i < 3; ++i) {
        const float part = ms_vector_dot(frame[i], reading);
        level[own[i]] = ms_abs(part) <= 0x1p126f ? part : 0.0f;
      }
    }
    frame[0] = ms_vector_rotate(frame[0], half);
    frame[1] = ms_vector_rotate(frame[1], half);
  }
}
