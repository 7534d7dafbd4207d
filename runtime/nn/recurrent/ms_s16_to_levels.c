/* SPDX-License-Identifier: 0BSD */
#include "ms_cell.h"

void ms_s16_to_levels(const int16_t *x, int32_t count, int32_t multiplier, int32_t shift, int32_t zero,
                      int8_t *out) {
  for (int32_t i = 0; i < count; ++i) out[i] = ms_saturate(ms_rescale(x[i], multiplier, shift) + zero);
}
