/* SPDX-License-Identifier: 0BSD */
#include "ms_memory.h"

void ms_count_up(const int32_t *count, int32_t limit, int32_t restart, int32_t *out) {
  *out = *count + 1 == limit ? restart : *count + 1;
}
