/* SPDX-License-Identifier: 0BSD */
#include "ms_channel.h"

#include "ms_features.h"

void ms_maximum(const float *x, int32_t length, int32_t channels, float *out) {
  for (int32_t c = 0; c < channels; ++c) {
    const float *at = x + c;
    float most = *at;
    for (int32_t i = (length - 1) >> 2; i > 0; --i) {
      const ms_four_t v = ms_next_four(&at, channels);
      most = ms_greater(v.d, ms_greater(v.c, ms_greater(v.b, ms_greater(v.a, most))));
    }
    for (int32_t i = (length - 1) & 3; i > 0; --i) most = ms_greater(*(at += channels), most);
    out[c] = most;
  }
}
