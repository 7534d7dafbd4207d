/* SPDX-License-Identifier: 0BSD */
#include "ms_fixed_math.h"

void ms_energy_fixed(const int16_t *x, int32_t length, int32_t channels, float *out) {
  for (int32_t c = 0; c < channels; ++c, x += MS_FIXED_HEADER + length) {
    const float mean = ms_field(x, MS_FIXED_MEAN), unit = ms_field(x, MS_FIXED_UNIT);
    out[c] = ms_field(x, MS_FIXED_SQUARES) * unit * unit + (float)length * mean * mean;
  }
}
