/* SPDX-License-Identifier: 0BSD */
#include "ms_limit.h"

#include "ms_fixed_math.h"
#include "ms_scaling.h"

void ms_compand_fixed(const float *x, int32_t length, int32_t channels, const int32_t *chosen,
                      const float *table, int32_t count, float *out) {
  for (int32_t i = 0; out != x && i < length * channels; ++i) out[i] = x[i];
  for (; count > 0; --count, table += MS_COMPAND_VALUES) {
    for (int32_t i = *chosen++; i < length * channels; i += channels) {
      const float offset = ms_limited((out[i] - table[MS_COMPAND_CENTRE]) * table[MS_COMPAND_GAIN]);
      const float t = ms_abs(offset);
      float size = (float)ms_log2_fixed(1.0f + t) * (0.6931472f * 0x1p-15f);
      if (t > table[MS_COMPAND_KNEE]) size += table[MS_COMPAND_SLOPE] * (t - table[MS_COMPAND_KNEE]);
      out[i] = ms_from_bits(ms_bits(size) | (ms_bits(offset) & 0x80000000u));
    }
  }
}
