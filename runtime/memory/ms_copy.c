/* SPDX-License-Identifier: 0BSD */
#include <string.h>

#include "ms_memory.h"

#ifdef __ARM_FEATURE_UNALIGNED
#define MOVES_WORDS(out, in) 1
#define WORDS(address) (address)
#else
#define MOVES_WORDS(out, in) ((((uintptr_t)(out) | (uintptr_t)(in)) & 3) == 0)
#define WORDS(address) MS_ALIGNED(address)
#endif

static inline void move_word(uint8_t *out, const uint8_t *in) {
  uint32_t word;
  memcpy(&word, WORDS(in), 4);
  memcpy(WORDS(out), &word, 4);
}

/* Loads that follow one another overlap in the pipeline. */
static inline void move_four_words(uint8_t *out, const uint8_t *in) {
  uint32_t a, b, c, d;
  memcpy(&a, WORDS(in), 4);
  memcpy(&b, WORDS(in + 4), 4);
  memcpy(&c, WORDS(in + 8), 4);
  memcpy(&d, WORDS(in + 12), 4);
  memcpy(WORDS(out), &a, 4);
  memcpy(WORDS(out + 4), &b, 4);
  memcpy(WORDS(out + 8), &c, 4);
  memcpy(WORDS(out + 12), &d, 4);
}

void ms_copy(void *to, const void *from, int32_t bytes) {
  uint8_t *out = (uint8_t *)to;
  const uint8_t *in = (const uint8_t *)from, *end = in + bytes;
  if (bytes >= 4 && MOVES_WORDS(out, in)) {
    for (const uint8_t *last = in + (bytes & ~31); in != last; out += 32, in += 32) {
      move_four_words(out, in);
      move_four_words(out + 16, in + 16);
    }
    for (; end - in >= 4; out += 4, in += 4) move_word(out, in);
  }
  while (in != end) *out++ = *in++;
}
