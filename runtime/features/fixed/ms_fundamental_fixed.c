/* SPDX-License-Identifier: 0BSD */
#include "ms_fixed_math.h"

void ms_fundamental_fixed(const int32_t *x, int32_t length, int32_t channels, float *out) {
  for (int32_t c = 0; c < channels; ++c, x += 1 + length) {
    const int32_t *power = x + 1;
    int32_t most = 0;
    for (int32_t k = 0; k < length; ++k) most = power[k] > most ? power[k] : most;
    const int32_t threshold = most / 100 * 9;
    int32_t k = 1;
    while (k + 1 < length && (power[k] < threshold || power[k] <= power[k - 1] || power[k] <= power[k + 1]))
      ++k;
    out[c] = (float)(k + 1 < length ? k : 0);
  }
}
