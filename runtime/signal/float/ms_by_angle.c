/* SPDX-License-Identifier: 0BSD */
#include "ms_front_ends.h"

void ms_by_angle(const float *x, int32_t length, int32_t channels, int32_t speed_channel, float slowest,
                 float *out) {
  /* The place is `back` of a row before `row`, so its precision does not depend on the window's length. */
  int32_t row = length - 1;
  float back = 0.0f;
  for (int32_t t = length - 1; t >= 0; --t) {
    const float *later = x + row * channels, *earlier = row > 0 ? later - channels : later;
    for (int32_t c = 0; c < channels; ++c) out[t * channels + c] = later[c] + back * (earlier[c] - later[c]);
    const float speed = later[speed_channel] < 0.0f ? -later[speed_channel] : later[speed_channel];
    back += speed > slowest ? slowest / speed : 1.0f;
    if (back >= 1.0f && row > 0) {
      back -= 1.0f;
      --row;
    }
  }
}
