/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_summary.h"

/* These are n log(n) to the base MS_BINS, for the small counts that most bins have. */
static const float small_weights[32] = {
    0.0f,       0.0f,       0.5f,       1.1887219f, 2.0f,       2.9024101f, 3.8774438f, 4.9128711f,
    6.0f,       7.1323313f, 8.3048202f, 9.513437f,  10.754888f, 12.026429f, 13.325742f, 14.65084f,
    16.0f,      17.371717f, 18.764663f, 20.177656f, 21.60964f,  23.059666f, 24.526874f, 26.010481f,
    27.509775f, 29.024101f, 30.552858f, 32.095491f, 33.651484f, 35.220362f, 36.801679f, 38.395021f};

static float weight_of(uint32_t n) {
  if (n < 32) return small_weights[n];
  return (float)n * ms_log((float)n) * 0.36067376f;
}

static inline float sum_of_four(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
  if (MS_RARELY((a | b | c | d) >= 32)) return weight_of(a) + weight_of(b) + weight_of(c) + weight_of(d);
  return small_weights[a] + small_weights[b] + small_weights[c] + small_weights[d];
}

void ms_histogram_entropy(uint16_t *counts, int32_t length, int32_t channels, float *out) {
  const float whole = weight_of((uint32_t)length), share = 1.0f / (float)length;
  for (const float *end = out + channels; out != end; counts += MS_BIN_PITCH) {
    counts[MS_BINS - 1] = (uint16_t)(counts[MS_BINS - 1] + counts[MS_BINS]);
    float rest = whole;
    for (const uint16_t *n = counts; n != counts + MS_BINS; n += 4)
      rest -= sum_of_four(n[0], n[1], n[2], n[3]);
    *out++ = rest * share;
  }
}
