/* SPDX-License-Identifier: 0BSD */
#include "ms_fixed_math.h"

void ms_compress_fixed(const float *x, int32_t count, float *out) {
  for (int32_t i = 0; i < count; ++i) {
    /* The product with ln 2 is an integer with 22 fractional bits, which are then taken off the exponent.
     * A float multiplication would cost more. */
    const int32_t binary = ms_log2_fixed(x[i] + 1e-12f);
    const int32_t natural = (binary >> 15) * 2907270 + ((binary & 0x7FFF) * 45426 >> 9);
    out[i] = natural == 0 ? 0.0f : ms_from_bits(ms_bits((float)natural) - (22u << 23));
  }
}
