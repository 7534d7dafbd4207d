/* SPDX-License-Identifier: 0BSD */
#include "ms_normalize.h"

#include "ms_fixed_front_ends.h"

/* An even coefficient needs only the sums of bands that mirror each other, and an odd one their
 * differences. */
static void fold(const int16_t *x, int32_t bands, int32_t *folded) {
  const int16_t *last = x + bands - 1;
  for (; x < last; ++x, --last, folded += 2) {
    folded[0] = *x + *last;
    folded[1] = *x - *last;
  }
  if (x == last) folded[0] = *x, folded[1] = 0;
}

void ms_cepstrum_fixed(const int16_t *x, int32_t rows, int32_t bands, const int16_t *cosines, int32_t bits,
                       int32_t coefficients, int32_t *scratch, float *out) {
  const int32_t *end = scratch + bands + (bands & 1);
  for (int32_t row = 0; row < rows; ++row, x += bands) {
    fold(x, bands, scratch);
    const int16_t *cosine = cosines;
    for (int32_t left = coefficients; left > 0; left -= 2) {
      uint32_t sums[2] = {0, 0};
      for (const int32_t *at = scratch; at != end; at += 2, cosine += 2) {
        sums[0] += (uint32_t)at[0] * (uint32_t)cosine[0];
        sums[1] += (uint32_t)at[1] * (uint32_t)cosine[1];
      }
      *out++ = ms_scaled_to_float((int32_t)sums[0], -bits - MS_BAND_BITS);
      if (left > 1) *out++ = ms_scaled_to_float((int32_t)sums[1], -bits - MS_BAND_BITS);
    }
  }
}
