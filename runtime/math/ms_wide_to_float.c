/* SPDX-License-Identifier: 0BSD */
#include "ms_fixed_math.h"

float ms_wide_to_float(int64_t x) {
  uint32_t exponent = 0;
  for (; x != (int32_t)x; x >>= 8) exponent += 8;
  return ms_from_bits(ms_bits((float)(int32_t)x) + (exponent << 23));
}
