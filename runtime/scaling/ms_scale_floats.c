/* SPDX-License-Identifier: 0BSD */
#include "ms_fixed_math.h"

void ms_scale_floats(const float *x, int32_t length, int32_t channels, const int32_t *table, int32_t base,
                     int8_t *out) {
  const int32_t *row = table, *last = table + 4 * (channels - 1);
  for (const float *end = x + length * channels; x != end; row = row == last ? table : row + 4) {
    *out++ = ms_scaled_int8(ms_aligned(*x++, row[0]), row, base);
  }
}
