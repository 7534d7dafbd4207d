/* SPDX-License-Identifier: 0BSD */
#include "ms_int8.h"

/* From this many rows, it pays to sum four channels in one pass. */
#define FEWEST_SHARED_ROWS 16

static inline int8_t scaled_mean(const ms_mean_t *mean, int32_t sum) {
  return ms_saturate(ms_wrapping_add(ms_rescale(sum, mean->multiplier, mean->shift), mean->out_zero));
}

static void mean_of_four(const ms_mean_t *mean, const int8_t *x, int32_t length, int32_t channels,
                         int8_t *out) {
  int32_t first = 0, second = 0, third = 0, fourth = 0;
  for (int32_t t = 0; t < length; ++t) {
    const int8_t *row = x + t * channels;
    first += row[0], second += row[1], third += row[2], fourth += row[3];
  }
  const int32_t sums[4] = {first, second, third, fourth};
  for (int32_t i = 0; i < 4; ++i) out[i] = scaled_mean(mean, sums[i] - mean->in_zero * length);
}

void ms_mean_s8(const ms_mean_t *mean, const int8_t *x, int32_t length, int32_t channels, int8_t *out) {
  int32_t c = 0;
  for (; length >= FEWEST_SHARED_ROWS && c + 4 <= channels; c += 4)
    mean_of_four(mean, x + c, length, channels, out + c);
  for (; c < channels; ++c) {
    int32_t sum = -mean->in_zero * length;
    for (int32_t t = 0; t < length; ++t) sum += x[t * channels + c];
    out[c] = scaled_mean(mean, sum);
  }
}
