/* SPDX-License-Identifier: 0BSD */
#include "ms_fixed_math.h"

void ms_band_sums_fixed(const int32_t *x, int32_t length, int32_t channels, const int32_t *edges,
                        int32_t bands, float *out) {
  for (int32_t c = 0; c < channels; ++c, x += 1 + length) {
    const int32_t *power = x + 1;
    for (int32_t band = 0; band < bands; ++band) {
      int64_t sum = 0;
      for (int32_t k = edges[band]; k < edges[band + 1]; ++k) sum += ms_fine_power(power[k]);
      out[band * channels + c] = ms_wide_to_float(sum) * ms_from_bits((uint32_t)x[0]);
    }
  }
}
