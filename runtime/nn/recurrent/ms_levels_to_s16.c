/* SPDX-License-Identifier: 0BSD */
#include "ms_cell.h"

void ms_levels_to_s16(const int8_t *x, int32_t count, int32_t zero, int16_t *out) {
  for (int32_t i = 0; i < count; ++i) out[i] = (int16_t)(x[i] - zero);
}
