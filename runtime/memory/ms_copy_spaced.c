/* SPDX-License-Identifier: 0BSD */
#include "ms_memory.h"

void ms_copy_spaced(void *to, int32_t to_step, const void *from, int32_t from_step, int32_t count,
                    int32_t bytes) {
  uint8_t *out = (uint8_t *)to;
  const uint8_t *in = (const uint8_t *)from;
  if (bytes == 1) {
    for (int32_t i = 0; i < count; ++i) out[i * to_step] = in[i * from_step];
  } else {
    for (int32_t i = 0; i < count; ++i) ms_copy(out + i * to_step, in + i * from_step, bytes);
  }
}
