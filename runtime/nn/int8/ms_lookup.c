/* SPDX-License-Identifier: 0BSD */
#include "ms_int8.h"

void ms_lookup(const void *x, int32_t count, const void *table, void *out) {
  for (int32_t i = 0; i < count; ++i) ((uint8_t *)out)[i] = ((const uint8_t *)table)[((const uint8_t *)x)[i]];
}
