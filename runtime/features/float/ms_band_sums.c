/* SPDX-License-Identifier: 0BSD */
#include "ms_channel.h"

#include "ms_features.h"

void ms_band_sums(const float *x, int32_t channels, const int32_t *edges, int32_t bands, float *out) {
  for (int32_t band = 0; band < bands; ++band) {
    const int32_t first = edges[band] * channels, rows = edges[band + 1] - edges[band];
    const int32_t fours_end = first + (rows & ~3) * channels, end = first + rows * channels;
    for (const float *column = x; column != x + channels; ++column) {
      float sum = 0.0f;
      int32_t at = first;
      for (; at != fours_end; at += 4 * channels) {
        const ms_four_t v = ms_four_from(column + at, channels);
        sum = sum + v.a + v.b + v.c + v.d;
      }
      for (; at != end; at += channels) sum += column[at];
      *out++ = sum;
    }
  }
}
