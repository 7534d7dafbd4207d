/* SPDX-License-Identifier: 0BSD */
#include "ms_steps.h"

#if MS_M0

/* Registers: r0 the constants, r1 the filters' sums on the stack, r3 the results and r12 their end. The high
 * product is that of ms_add_high_product, and the carry of its last shift rounds it. */

/* clang-format off */
MS_NAKED void ms_requantize_panel(__attribute__((unused)) const ms_requant_t *requant,
                                  __attribute__((unused)) const ms_panel_sums_t *panel,
                                  __attribute__((unused)) int32_t filters,
                                  __attribute__((unused)) int8_t *out) {
  __asm__(
      ".syntax unified\n"
      "push {r4-r7, lr}\n"
      "adds r2, r3\n mov r12, r2\n"
      "ldm r1!, {r4-r7}\n"
      "subs r5, r4\n asrs r5, r5, #8\n subs r7, r6\n asrs r7, r7, #8\n"
      "push {r4-r7}\n"
      "mov r1, sp\n"
      "1:\n"
      "ldm r1!, {r4}\n"
      "ldm r0!, {r5, r6}\n"
      "adds r4, r4\n adds r4, r5\n"
      "asrs r5, r4, #16\n uxth r4, r4\n uxth r7, r6\n lsrs r6, r6, #16\n"
      "movs r2, r4\n muls r2, r7, r2\n lsrs r2, r2, #16\n muls r7, r5, r7\n adds r7, r2\n"
      "muls r4, r6, r4\n uxth r2, r7\n adds r4, r2\n"
      "muls r6, r5, r6\n asrs r5, r5, #31\n adds r6, r5\n asrs r7, r7, #16\n adds r6, r7\n"
      "lsrs r4, r4, #16\n adcs r6, r4\n"
      "ldm r0!, {r4, r5}\n"
      "adds r6, r4\n asrs r6, r5\n"
      "sxtb r2, r6\n"
      "cmp r2, r6\n"
      "beq 2f\n"
      "asrs r6, r6, #31\n movs r2, #127\n eors r2, r6\n"
      "2:\n"
      "strb r2, [r3]\n"
      "adds r3, #1\n"
      "cmp r3, r12\n"
      "bne 1b\n"
      "add sp, #16\n"
      "pop {r4-r7, pc}");
}
/* clang-format on */

#endif
