/* SPDX-License-Identifier: 0BSD */
#include "ms_memory.h"

void ms_write_row(void *table, const int32_t *row, int32_t row_bytes, const void *values) {
  ms_copy((uint8_t *)table + *row * row_bytes, values, row_bytes);
}
