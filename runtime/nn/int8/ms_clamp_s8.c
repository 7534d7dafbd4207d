/* SPDX-License-Identifier: 0BSD */
#include "ms_int8.h"

void ms_clamp_s8(const int8_t *x, int32_t count, int32_t low, int32_t high, int8_t *out) {
  for (int32_t i = 0; i < count; ++i) out[i] = (int8_t)ms_clamped(x[i], low, high);
}
