/* SPDX-License-Identifier: 0BSD */
#include "ms_channel.h"

float ms_comoment(const float *a, float a_mean, const float *b, float b_mean, int32_t length,
                  int32_t channels) {
  float sum = 0.0f + (*a - a_mean) * (*b - b_mean);
  for (int32_t i = (length - 1) >> 2; i > 0; --i) {
    const ms_four_t u = ms_next_four(&a, channels), v = ms_next_four(&b, channels);
    sum += (u.a - a_mean) * (v.a - b_mean);
    sum += (u.b - a_mean) * (v.b - b_mean);
    sum += (u.c - a_mean) * (v.c - b_mean);
    sum += (u.d - a_mean) * (v.d - b_mean);
  }
  for (int32_t i = (length - 1) & 3; i > 0; --i)
    sum += (*(a += channels) - a_mean) * (*(b += channels) - b_mean);
  return sum / (float)length;
}
