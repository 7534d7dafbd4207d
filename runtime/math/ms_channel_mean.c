/* SPDX-License-Identifier: 0BSD */
#include "ms_channel.h"

float ms_channel_mean(const float *x, int32_t length, int32_t channels) {
  const float first = *x;
  float sum = 0.0f;
  for (int32_t i = (length - 1) >> 2; i > 0; --i) {
    const ms_four_t v = ms_next_four(&x, channels);
    sum = sum + (v.a - first) + (v.b - first) + (v.c - first) + (v.d - first);
  }
  for (int32_t i = (length - 1) & 3; i > 0; --i) sum += *(x += channels) - first;
  return first + sum / (float)length;
}
