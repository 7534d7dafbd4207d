/* SPDX-License-Identifier: 0BSD */
#include "ms_int8.h"

void ms_mean_s8(const ms_mean_t *mean, const int8_t *x, int32_t length, int32_t channels, int8_t *out) {
  for (int32_t c = 0; c < channels; ++c) {
    int32_t sum = -mean->in_zero * length;
    for (int32_t t = 0; t < length; ++t) sum += x[t * channels + c];
    out[c] = ms_saturate(ms_wrapping_add(ms_rescale(sum, mean->multiplier, mean->shift), mean->out_zero));
  }
}
