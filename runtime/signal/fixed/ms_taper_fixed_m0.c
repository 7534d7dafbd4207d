/* SPDX-License-Identifier: 0BSD */
#include "ms_fixed_fft.h"

#if MS_M0

/* Registers: r0 the second sample of the pair before, r1 the taper, r2 the order, r3 the samples' stride in
 * bytes, r4 the sum, r12 z, and lr the order's end. */

/* clang-format off */
MS_NAKED uint32_t ms_taper_fixed(__attribute__((unused)) const ms_taper_t *run) {
  __asm__(
      ".syntax unified\n"
      "push {r4-r7, lr}\n"
      "ldm r0, {r0-r5}\n"
      "mov r12, r5\n"
      "lsls r4, r4, #1\n"
      "adds r4, r2\n"
      "mov lr, r4\n"
      "lsls r3, r3, #1\n"
      "subs r0, r3\n"
      "movs r4, #0\n"
      "1:\n"
      "ldrsh r5, [r0, r3]\n"
      "adds r0, r3\n"
      "ldrsh r6, [r0, r3]\n"
      "adds r0, r3\n"
      "ldrh r7, [r1]\n"
      "muls r5, r7, r5\n"
      "ldrh r7, [r1, #2]\n"
      "muls r6, r7, r6\n"
      "ldrh r7, [r2]\n"
      "add r7, r12\n"
      "stm r7!, {r5, r6}\n"
      "asrs r7, r5, #31\n eors r5, r7\n"
      "asrs r7, r6, #31\n eors r6, r7\n"
      "adds r5, r6\n"
      "lsrs r5, r5, #12\n"
      "adds r4, r5\n"
      "adds r1, #4\n"
      "adds r2, #2\n"
      "cmp r2, lr\n"
      "bne 1b\n"
      "movs r0, r4\n"
      "pop {r4-r7, pc}");
}
/* clang-format on */

#endif
