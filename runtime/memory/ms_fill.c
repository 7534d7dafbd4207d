/* SPDX-License-Identifier: 0BSD */
#include <string.h>

#include "ms_memory.h"

void ms_fill(void *to, int32_t value, int32_t bytes) {
  const uint32_t word = (uint8_t)value * 0x01010101u;
  /* The pointer is volatile so that the compiler does not turn the byte loops into calls of memset. */
  volatile uint8_t *byte = (uint8_t *)to;
  for (; bytes > 0 && ((uintptr_t)byte & 3) != 0; --bytes) *byte++ = (uint8_t)value;
  uint8_t *out = (uint8_t *)byte;
  for (; bytes >= 16; bytes -= 16, out += 16) {
    const uint32_t words[4] = {word, word, word, word};
    memcpy(MS_ALIGNED(out), words, 16);
  }
  for (; bytes >= 4; bytes -= 4, out += 4) memcpy(MS_ALIGNED(out), &word, 4);
  for (byte = out; bytes > 0; --bytes) *byte++ = (uint8_t)value;
}
