/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

float ms_exp(float x) {
  if (!(x > -87.0f)) return 0.0f;
  /* x = n ln 2 + r. The logarithm is split in two so that the first product is exact. */
  const int32_t n = (int32_t)(x * 1.442695f - 0.5f);
  const float r = x - (float)n * 0.693359375f + (float)n * 2.1219444e-4f;
  const float tail = 0.04166667f + r * (0.008333333f + r * (0.001388889f + r * 0.0001984127f));
  ms_float_bits_t power;
  power.bits = (uint32_t)(n + 127) << 23;
  return (1.0f + r * (1.0f + r * (0.5f + r * (0.1666667f + r * tail)))) * power.value;
}
