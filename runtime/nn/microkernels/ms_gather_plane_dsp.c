/* SPDX-License-Identifier: 0BSD */
#include "ms_steps.h"

#if MS_DSP

/* Registers: r0 the rows, r3 the columns left, r1 and r2 the addresses, r4 the row step and r7 three of
 * them, r5 and r6 what leads from a column's end to the next one's start, r12 a column's end in the plane. */

/* clang-format off */
MS_NAKED void ms_gather_plane(__attribute__((unused)) const ms_plane_t *shape,
                                            __attribute__((unused)) const int8_t *channel,
                                            __attribute__((unused)) int16_t *plane) {
  __asm__(
      "push {r4-r10, lr}\n"
      "ldm r0, {r0, r3-r8}\n"
      "cmp r3, #0\n"
      "ble 5f\n"
      "add r1, r6\n"
      "add r2, r2, r7, lsl #1\n"
      "mls r5, r0, r4, r5\n"
      "sub r6, r8, r0\n"
      "add r7, r4, r4, lsl #1\n"

      "1:\n"
      "add r12, r2, r0, lsl #1\n"
      /* The count's lowest two bits select one row and then two. The loop copies the rest four at a time. */
      "lsls r8, r0, #31\n"
      "ittt mi\n"
      "ldrsbmi r8, [r1]\n"
      "addmi r1, r4\n"
      "strhmi r8, [r2], #2\n"
      "bcc 2f\n"
      "ldrsb r8, [r1]\n"
      "ldrsb r9, [r1, r4]\n"
      "strh r9, [r2, #2]\n"
      "strh r8, [r2], #4\n"
      "add r1, r1, r4, lsl #1\n"
      "2:\n"
      "cmp r2, r12\n"
      "beq 4f\n"
      "3:\n"
      "ldrsb r8, [r1]\n"
      "ldrsb r9, [r1, r4]\n"
      "ldrsb r10, [r1, r4, lsl #1]\n"
      "ldrsb lr, [r1, r7]\n"
      "strh r9, [r2, #2]\n"
      "strh r10, [r2, #4]\n"
      "strh lr, [r2, #6]\n"
      "strh r8, [r2], #8\n"
      "add r1, r1, r4, lsl #2\n"
      "cmp r2, r12\n"
      "bne 3b\n"
      "4:\n"
      "add r1, r5\n"
      "add r2, r2, r6, lsl #1\n"
      "subs r3, #1\n"
      "bne 1b\n"
      "5:\n"
      "pop {r4-r10, pc}");
}
/* clang-format on */

#endif
