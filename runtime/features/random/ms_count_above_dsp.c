/* SPDX-License-Identifier: 0BSD */
#include "ms_random_kernels.h"
#include "ms_steps.h"

#if MS_DSP

/* A count takes one byte, so a call takes at most this many pairs of places. */
#define MOST_PAIRS 255

typedef struct {
  const int16_t *thirds, *end;
  int32_t tap_bytes[3];   /* Each tap lies this far from the thirds. */
  uint32_t thresholds[4]; /* Each is in both halves. */
} pairs_t;

/* Registers: r1 to r9 are the fields of `pairs`. r10 has the first two counts in the bytes of each half, and
 * r11 the others. A halved difference cannot overflow, so its sign is right. */

/* clang-format off */
#define COUNT(threshold, counts, shift) \
  "shsub16 r0, " threshold ", r12\n and r0, r0, #0x80008000\n add " counts ", " counts ", r0, lsr #" shift "\n"

MS_NAKED __attribute__((noinline)) static uint64_t count_pairs(__attribute__((unused)) const pairs_t *pairs) {
  __asm__(
      "push {r4-r11, lr}\n"
      "ldm r0, {r1-r9}\n"
      "mov r10, #0\n mov r11, #0\n"
      "1:\n"
      "ldr r12, [r1, r3]\n ldr lr, [r1, r4]\n ldr r0, [r1, r5]\n"
      "sadd16 r12, r12, lr\n"
      "ldr lr, [r1], #4\n"
      "sadd16 r12, r12, r0\n ssub16 r12, r12, lr\n"
      COUNT("r6", "r10", "15") COUNT("r7", "r10", "7") COUNT("r8", "r11", "15") COUNT("r9", "r11", "7")
      "cmp r1, r2\n"
      "bne 1b\n"
      "mov r0, r10\n mov r1, r11\n"
      "pop {r4-r11, pc}");
}
/* clang-format on */

void ms_count_above(const int16_t *const *taps, const int16_t *thirds, int32_t count,
                    const int16_t *thresholds, int32_t *counts) {
  const int32_t last = count - 1, y = taps[0][last] + taps[1][last] + taps[2][last] - thirds[last];
  pairs_t pairs;
  for (int32_t i = 0; i < 3; ++i) pairs.tap_bytes[i] = 2 * (int32_t)(taps[i] - thirds);
  for (int32_t i = 0; i < 4; ++i) {
    pairs.thresholds[i] = (uint16_t)thresholds[i] * 0x10001u;
    counts[i] = count & (y > thresholds[i]);
  }
  pairs.end = thirds;
  for (int32_t left = count >> 1; left > 0; left -= MOST_PAIRS) {
    pairs.thirds = pairs.end;
    pairs.end += 2 * ms_smaller(left, MOST_PAIRS);
    const uint64_t packed = count_pairs(&pairs);
    for (int32_t i = 0; i < 2; ++i) {
      const uint32_t word = (uint32_t)(i == 0 ? packed : packed >> 32);
      counts[2 * i] += (int32_t)((word & 255) + (word >> 16 & 255));
      counts[2 * i + 1] += (int32_t)((word >> 8 & 255) + (word >> 24));
    }
  }
}

#endif
