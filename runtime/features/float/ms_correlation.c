/* SPDX-License-Identifier: 0BSD */
#include "ms_channel.h"

#include "ms_features.h"

typedef struct {
  float a_mean, b_mean, aa, ab, bb;
} products_t;

static inline void add_products(products_t *sums, float a, float b) {
  const float from_a = a - sums->a_mean, from_b = b - sums->b_mean;
  sums->aa += from_a * from_a;
  sums->ab += from_a * from_b;
  sums->bb += from_b * from_b;
}

void ms_correlation(const float *x, int32_t length, int32_t channels, const int32_t *pairs, int32_t count,
                    float *out) {
  products_t sums = {0.0f, 0.0f, 0.0f, 0.0f, 0.0f};
  for (int32_t i = 0; i < count; ++i, pairs += 2) {
    const float *a = x + pairs[0], *b = x + pairs[1];
    /* A pair often shares a channel with the one before it. */
    if (i == 0 || pairs[0] != pairs[-2]) sums.a_mean = ms_channel_mean(a, length, channels);
    if (i == 0 || pairs[1] != pairs[-1]) sums.b_mean = ms_channel_mean(b, length, channels);
    sums.aa = sums.ab = sums.bb = 0.0f;
    add_products(&sums, *a, *b);
    for (int32_t left = (length - 1) >> 2; left > 0; --left) {
      const ms_four_t u = ms_next_four(&a, channels), v = ms_next_four(&b, channels);
      add_products(&sums, u.a, v.a);
      add_products(&sums, u.b, v.b);
      add_products(&sums, u.c, v.c);
      add_products(&sums, u.d, v.d);
    }
    for (int32_t left = (length - 1) & 3; left > 0; --left)
      add_products(&sums, *(a += channels), *(b += channels));
    out[i] = ms_ratio(sums.ab, ms_sqrt(sums.aa) * ms_sqrt(sums.bb));
  }
}
