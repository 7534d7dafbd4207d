/* SPDX-License-Identifier: 0BSD */
#include <string.h>

#include "ms_stream.h"

/* Reads four words before it writes any. */
static inline void move_words(uint8_t *out, const uint8_t *in) {
  uint32_t a, b, c, d;
  memcpy(&a, in, 4);
  memcpy(&b, in + 4, 4);
  memcpy(&c, in + 8, 4);
  memcpy(&d, in + 12, 4);
  memcpy(out, &a, 4);
  memcpy(out + 4, &b, 4);
  memcpy(out + 8, &c, 4);
  memcpy(out + 12, &d, 4);
}

void ms_shift(void *buffer, int32_t distance, int32_t bytes) {
  uint8_t *out = (uint8_t *)buffer;
  const uint8_t *in = out + distance, *end = in + bytes;
#ifdef __ARM_FEATURE_UNALIGNED
  for (; end - in >= 16; out += 16, in += 16) move_words(out, in);
#else
  if ((((uintptr_t)out | (uintptr_t)in) & 3) == 0) {
    for (; end - in >= 16; out += 16, in += 16)
      move_words((uint8_t *)MS_ALIGNED(out), (const uint8_t *)MS_ALIGNED(in));
  }
#endif
  while (in != end) *out++ = *in++;
}
