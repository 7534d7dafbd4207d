/* SPDX-License-Identifier: 0BSD */
#include "ms_channel.h"

#include "ms_summary.h"

#define SMALL 64

/* These are n log(n) to the base MS_BINS, for the small counts that most bins have. */
static const float small_weights[SMALL + 1] = {
    0.0f,       0.0f,       0.5f,       1.1887219f, 2.0f,       2.9024101f, 3.8774438f, 4.9128711f,
    6.0f,       7.1323313f, 8.3048202f, 9.513437f,  10.754888f, 12.026429f, 13.325742f, 14.65084f,
    16.0f,      17.371717f, 18.764663f, 20.177656f, 21.60964f,  23.059666f, 24.526874f, 26.010481f,
    27.509775f, 29.024101f, 30.552858f, 32.095491f, 33.651484f, 35.220362f, 36.801679f, 38.395021f,
    40.0f,      41.616251f, 43.243434f, 44.881226f, 46.529325f, 48.187444f, 49.855311f, 51.532672f,
    53.219281f, 54.914908f, 56.619333f, 58.332346f, 60.053748f, 61.783347f, 63.520962f, 65.266419f,
    67.01955f,  68.780196f, 70.548202f, 72.323423f, 74.105716f, 75.894946f, 77.690981f, 79.493696f,
    81.302969f, 83.118683f, 84.940724f, 86.768985f, 88.603359f, 90.443744f, 92.290043f, 94.142159f,
    96.0f};

static float weight_of(uint32_t n) {
  if (n <= SMALL) return small_weights[n];
  return (float)n * ms_log((float)n) * 0.36067376f;
}

void ms_histogram_entropy(uint16_t *counts, int32_t length, int32_t channels, float *out) {
  const float whole = weight_of((uint32_t)length), share = 1.0f / (float)length;
  for (const float *end = out + channels; out != end; counts += MS_BIN_PITCH) {
    counts[MS_BINS - 1] = (uint16_t)(counts[MS_BINS - 1] + counts[MS_BINS]);
    float rest = whole;
    const uint16_t *n = counts;
    if (length <= SMALL) {
      for (; n != counts + MS_BINS; n += 4) {
        const ms_four_t weights = ms_four_at(small_weights + n[0], small_weights + n[1], small_weights + n[2],
                                             small_weights + n[3]);
        rest -= (weights.a + weights.b) + (weights.c + weights.d);
      }
    }
    for (; n != counts + MS_BINS; ++n) rest -= weight_of(*n);
    *out++ = rest * share;
  }
}
