/* SPDX-License-Identifier: 0BSD */
#include "ms_fixed_math.h"

void ms_max_power_fixed(const int32_t *x, int32_t length, int32_t channels, float *out) {
  for (int32_t c = 0; c < channels; ++c, x += 1 + length) {
    const int32_t *power = x + 1;
    int32_t most = INT32_MIN;
    for (int32_t k = 0; k < length; ++k) most = power[k] > most ? power[k] : most;
    out[c] = ms_wide_to_float(ms_fine_power(most)) * ms_from_bits((uint32_t)x[0]);
  }
}
