/* SPDX-License-Identifier: 0BSD */
#include "ms_sorting.h"

#if MS_THUMB2

/* Registers: r0 to r6 and r8 the keys, r7 a temporary, r9 the inputs, r10 the bytes of a step, r11 of three
 * steps, r12 groups left, lr the output. Instructions on r0 to r7 are half as long. */

/* clang-format off */
#define KEY(a)                        \
  "asrs r7, " a ", #31\n"             \
  "eor " a ", " a ", r7, lsr #1\n"

#define ORDER(a, b)                   \
  "subs r7, " b ", " a "\n"           \
  "itt lt\n"                          \
  "addlt " a ", r7\n"                 \
  "sublt " b ", r7\n"

MS_NAKED void ms_sort_groups(__attribute__((unused)) const float *x, __attribute__((unused)) int32_t step,
                             __attribute__((unused)) int32_t groups, __attribute__((unused)) int32_t *out) {
  __asm__(
      "push {r4-r11, lr}\n"
      "mov r9, r0\n"
      "lsl r10, r1, #2\n"
      "add r11, r10, r10, lsl #1\n"
      "mov r12, r2\n"
      "mov lr, r3\n"
      "1:\n"
      "add r7, r9, r10, lsl #2\n"
      "ldr r0, [r9]\n"
      "ldr r1, [r9, r10]\n"
      "ldr r2, [r9, r10, lsl #1]\n"
      "ldr r3, [r9, r11]\n"
      "ldr r4, [r7]\n"
      "ldr r5, [r7, r10]\n"
      "ldr r6, [r7, r10, lsl #1]\n"
      "ldr r8, [r7, r11]\n"
      "add r9, r9, r10, lsl #3\n"
      KEY("r0") KEY("r1") KEY("r2") KEY("r3") KEY("r4") KEY("r5") KEY("r6") KEY("r8")
      MS_NETWORK(ORDER, "r0", "r1", "r2", "r3", "r4", "r5", "r6", "r8")
      "mov r7, r8\n"
      "mvn r8, #0x80000000\n"
      "stm lr!, {r0-r8}\n"
      "subs r12, #1\n"
      "bne 1b\n"
      "pop {r4-r11, pc}");
}
/* clang-format on */

#endif
