/* SPDX-License-Identifier: 0BSD */
#include "ms_attitude.h"

void ms_attitude(const float *x, int32_t length, int32_t channels, const int32_t *axes, float step,
                 const float *usual_up, int32_t stride, float *out) {
  const ms_vector_t none = {0.0f, 0.0f, 0.0f}, usual = {usual_up[0], usual_up[1], usual_up[2]};
  ms_vector_t up = none;
  float size, turn = 0.0f;

  /* The weights taper, so that a step at either end does not tip the mean. */
  for (int32_t t = 0; t < length; ++t) {
    const float *row = x + t * channels;
    up = ms_vector_add(ms_vector_rotate(up, ms_vector_at(row, axes + 3, -0.5f * step)),
                       (float)(t + 1) * (float)(length - t), ms_vector_at(row, axes, 1.0f));
  }
  size = ms_vector_dot(up, up);
  up = size >= 0x1p-100f && size <= 0x1p126f ? ms_vector_add(none, 1.0f / ms_sqrt(size), up) : usual;
  out[0] = up.x;
  out[1] = up.y;
  out[2] = up.z;

  for (int32_t t = length - 1; t >= length - stride; --t) {
    const ms_vector_t rates = ms_vector_at(x + t * channels, axes + 3, 1.0f);
    const ms_vector_t quarter = ms_vector_add(none, 0.25f * step, rates);
    const ms_vector_t midway = ms_vector_rotate(up, quarter);
    turn += ms_vector_dot(rates, ms_vector_add(midway, 1.0f, usual)) / ms_uprightness(midway, usual);
    up = ms_vector_rotate(midway, quarter);
  }
  out[MS_ATTITUDE_TURN] = ms_abs(turn) <= 0x1p126f ? turn / (float)stride : 0.0f;
}
