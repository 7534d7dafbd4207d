/* SPDX-License-Identifier: 0BSD */
#include "ms_fixed_fft.h"

#if MS_M0

/* Registers: r0 the values, r1 the shift, r8 the bias, r9 the values' end, and r10-r12 and lr the sum and the
 * difference of a butterfly's first two inputs. One of `up` and `down` is 0, so each direction has its own
 * loop. */

/* clang-format off */
#define LOAD_TWO(shift)    \
  "ldm r0!, {r2-r5}\n"     \
  shift " r2, r1\n" shift " r3, r1\n" shift " r4, r1\n" shift " r5, r1\n"

/* The sum goes to r2 and r3, and the difference to r6 and r7. */
#define BUTTERFLY "subs r6, r2, r4\n subs r7, r3, r5\n adds r2, r4\n adds r3, r5\n"
#define BIAS "add r2, r8\n add r3, r8\n"

#define RADIX_2(shift)               \
  "1:\n"                             \
  LOAD_TWO(shift) BIAS BUTTERFLY     \
  "subs r0, #16\n"                   \
  "stm r0!, {r2, r3, r6, r7}\n"      \
  "cmp r0, r9\n"                     \
  "bne 1b\n"                         \
  "b 9f\n"

#define RADIX_4(shift)                                        \
  "1:\n"                                                      \
  LOAD_TWO(shift) BIAS BUTTERFLY                              \
  "mov r10, r2\n mov r11, r3\n mov r12, r6\n mov lr, r7\n"    \
  LOAD_TWO(shift)                                             \
  "subs r7, r2, r4\n subs r6, r3, r5\n"                       \
  "adds r4, r2\n adds r5, r3\n"                               \
  "mov r2, r10\n subs r2, r4\n add r4, r10\n"                 \
  "mov r3, r11\n subs r3, r5\n add r5, r11\n"                 \
  "subs r0, #32\n"                                            \
  "stm r0!, {r4, r5}\n"                                       \
  "mov r4, r12\n subs r4, r6\n add r6, r12\n"                 \
  "mov r5, lr\n adds r5, r7\n negs r7, r7\n add r7, lr\n"     \
  "stm r0!, {r6, r7}\n"                                       \
  "stm r0!, {r2-r5}\n"                                        \
  "cmp r0, r9\n"                                              \
  "bne 1b\n"                                                  \
  "b 9f\n"

MS_NAKED void ms_fft_first_stage_fixed(__attribute__((unused)) uint32_t *z,
                                       __attribute__((unused)) int32_t size,
                                       __attribute__((unused)) int32_t up,
                                       __attribute__((unused)) int32_t down) {
  __asm__(
      ".syntax unified\n"
      "push {r4-r7, lr}\n"
      "mov r4, r8\n mov r5, r9\n mov r6, r10\n mov r7, r11\n"
      "push {r4-r7}\n"
      "movs r4, #1\n lsls r4, r4, #11\n mov r8, r4\n"
      "lsls r4, r1, #2\n adds r4, r0\n mov r9, r4\n"
      /* A power of four has its bit in 0x5555. */
      "movs r4, #0x55\n lsls r5, r4, #8\n adds r4, r5\n ands r4, r1\n"
      "adds r1, r2, r3\n"
      "cmp r4, #0\n"
      "beq 3f\n"
      "cmp r3, #0\n"
      "beq 2f\n"
      RADIX_2("asrs")
      "2:\n"
      RADIX_2("lsls")
      "3:\n"
      "cmp r3, #0\n"
      "beq 4f\n"
      RADIX_4("asrs")
      "4:\n"
      RADIX_4("lsls")
      "9:\n"
      "pop {r4-r7}\n"
      "mov r8, r4\n mov r9, r5\n mov r10, r6\n mov r11, r7\n"
      "pop {r4-r7, pc}");
}
/* clang-format on */

#endif
