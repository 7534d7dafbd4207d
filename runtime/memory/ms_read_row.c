/* SPDX-License-Identifier: 0BSD */
#include "ms_memory.h"

void ms_read_row(const void *table, const int32_t *row, int32_t row_bytes, void *out) {
  ms_copy(out, (const uint8_t *)table + *row * row_bytes, row_bytes);
}
