/* SPDX-License-Identifier: 0BSD */
#include <string.h>

#include "ms_memory.h"

void ms_copy(void *to, const void *from, int32_t bytes) {
  uint8_t *out = (uint8_t *)to;
  const uint8_t *in = (const uint8_t *)from, *end = in + bytes;
  if (bytes >= 4 && (((uintptr_t)out | (uintptr_t)in) & 3) == 0) {
    for (; end - in >= 16; out += 16, in += 16) memcpy(MS_ALIGNED(out), MS_ALIGNED(in), 16);
    for (; end - in >= 4; out += 4, in += 4) memcpy(MS_ALIGNED(out), MS_ALIGNED(in), 4);
  }
#ifdef __ARM_FEATURE_UNALIGNED
  for (; end - in >= 4; out += 4, in += 4) memcpy(out, in, 4);
#endif
  while (in != end) *out++ = *in++;
}
