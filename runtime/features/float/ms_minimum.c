/* SPDX-License-Identifier: 0BSD */
#include "ms_channel.h"

#include "ms_features.h"

void ms_minimum(const float *x, int32_t length, int32_t channels, float *out) {
  for (int32_t c = 0; c < channels; ++c) {
    const float *at = x + c;
    float least = *at;
    for (int32_t i = (length - 1) >> 2; i > 0; --i) {
      const ms_four_t v = ms_next_four(&at, channels);
      least = ms_lesser(v.d, ms_lesser(v.c, ms_lesser(v.b, ms_lesser(v.a, least))));
    }
    for (int32_t i = (length - 1) & 3; i > 0; --i) least = ms_lesser(*(at += channels), least);
    out[c] = least;
  }
}
