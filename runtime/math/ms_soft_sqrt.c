/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

float ms_soft_sqrt(float x) {
  ms_float_bits_t number;
  number.value = x;
  /* This is twice the result's biased exponent, or one more than that. */
  const uint32_t exponent = (number.bits >> 23) + 127;
  uint32_t rest = ((number.bits & 0x007FFFFFu) | 0x00800000u) << (1 + (exponent & 1));

  /* The root is found one bit at a time, with one extra bit for rounding. A square root is never a tie. */
  uint32_t root = 0;
  for (uint32_t bit = 1u << 24; bit != 0; bit >>= 1) {
    if (rest >= 2 * root + bit) {
      rest -= 2 * root + bit;
      root += bit;
    }
    rest <<= 1;
  }
  number.bits = ((exponent / 2 - 1) << 23) + (root + 1) / 2;
  return number.value;
}
