/* SPDX-License-Identifier: 0BSD */
#include "ms_fixed_fft.h"

#if MS_M0

/* Registers: r0 walks down a butterfly's inputs by r8 and up its outputs by r9, and r1 reads the twiddle
 * factors up to r10. r7 and r11 have the sum of the third and fourth inputs, and r12 and lr their difference.
 * The stack has the first twiddle factor's address, three spans in bytes, and where r0 stops. */

/* clang-format off */
/* Leaves the next input, times its twiddle factor, in r4 and r5. */
#define TWIDDLED                              \
  "ldm r0!, {r2, r5}\n"                       \
  "add r0, r8\n"                              \
  "asrs r2, r2, #12\n asrs r5, r5, #12\n"     \
  "ldm r1!, {r3}\n"                           \
  "sxth r4, r3\n muls r4, r2, r4\n"           \
  "asrs r6, r3, #16\n muls r2, r6, r2\n"      \
  "muls r6, r5, r6\n adds r4, r6\n"           \
  "sxth r3, r3\n muls r5, r3, r5\n subs r5, r2\n"

MS_NAKED void ms_fft_stage_fixed(__attribute__((unused)) uint32_t *z, __attribute__((unused)) int32_t size,
                                 __attribute__((unused)) int32_t span,
                                 __attribute__((unused)) const int32_t *twiddles) {
  __asm__(
      ".syntax unified\n"
      "push {r4-r7, lr}\n"
      "mov r4, r8\n mov r5, r9\n mov r6, r10\n mov r7, r11\n"
      "push {r4-r7}\n"
      "lsls r2, r2, #2\n"
      "lsls r4, r2, #1\n adds r4, r2\n"
      "adds r0, r4\n"
      "lsls r5, r1, #2\n adds r5, r0\n"
      "lsrs r1, r4, #1\n adds r1, r3\n"
      "mov r10, r1\n"
      "push {r3-r5}\n"
      "subs r2, #8\n mov r9, r2\n"
      "adds r2, #16\n negs r2, r2\n mov r8, r2\n"
      "1:\n"
      "ldr r1, [sp]\n"
      "2:\n"
      TWIDDLED
      "movs r7, r4\n mov r11, r5\n"
      TWIDDLED
      "subs r2, r4, r7\n mov r12, r2\n adds r7, r4\n"
      "mov r2, r11\n subs r2, r5, r2\n mov lr, r2\n add r11, r5\n"
      TWIDDLED
      "ldm r0!, {r2, r3}\n"
      "subs r0, #8\n"
      "subs r6, r2, r4\n adds r2, r4\n"
      "subs r4, r2, r7\n adds r2, r7\n"
      "subs r7, r3, r5\n adds r3, r5\n"
      "mov r5, r11\n subs r5, r3, r5\n add r3, r11\n"
      "stm r0!, {r2, r3}\n"
      "add r0, r9\n"
      "mov r3, lr\n adds r2, r6, r3\n subs r6, r3\n"
      "mov r3, r12\n subs r3, r7, r3\n add r7, r12\n"
      "stm r0!, {r2, r3}\n"
      "add r0, r9\n"
      "stm r0!, {r4, r5}\n"
      "add r0, r9\n"
      "stm r0!, {r6, r7}\n"
      "cmp r1, r10\n"
      "bne 2b\n"
      "ldr r2, [sp, #4]\n"
      "adds r0, r2\n"
      "ldr r2, [sp, #8]\n"
      "cmp r0, r2\n"
      "bne 1b\n"
      "add sp, #12\n"
      "pop {r4-r7}\n"
      "mov r8, r4\n mov r9, r5\n mov r10, r6\n mov r11, r7\n"
      "pop {r4-r7, pc}");
}
/* clang-format on */

#endif
