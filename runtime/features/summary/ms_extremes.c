/* SPDX-License-Identifier: 0BSD */
#include "ms_channel.h"

#include "ms_summary.h"

void ms_extremes(const float *x, int32_t length, int32_t channels, float *out) {
  for (int32_t c = 0; c < channels; ++c) {
    float least = x[c], most = x[c];
    const float *at = x + c;
    for (int32_t i = (length - 1) & 3; i > 0; --i) {
      at += channels;
      least = ms_lesser(*at, least);
      most = ms_greater(*at, most);
    }
    for (int32_t i = (length - 1) >> 2; i > 0; --i) {
      const ms_four_t v = ms_next_four(&at, channels);
      least = ms_lesser(v.d, ms_lesser(v.c, ms_lesser(v.b, ms_lesser(v.a, least))));
      most = ms_greater(v.d, ms_greater(v.c, ms_greater(v.b, ms_greater(v.a, most))));
    }
    out[c] = least;
    out[channels + c] = most;
  }
}
