/* SPDX-License-Identifier: 0BSD */
#include "ms_steps.h"

#if MS_DSP

/* Registers: r0 and r1 the inputs, r2 the values left, and r3 the results. */

/* clang-format off */
#define LARGER(a, b) "ssub8 lr, " a ", " b "\n sel " a ", " a ", " b "\n"

MS_NAKED void ms_larger(__attribute__((unused)) const int8_t *a, __attribute__((unused)) const int8_t *b,
                        __attribute__((unused)) int32_t count, __attribute__((unused)) int8_t *out) {
  __asm__(
      "push {r4-r6, lr}\n"
      "subs r2, #8\n"
      "blo 2f\n"
      "1:\n"
      "ldr r5, [r0, #4]\n ldr r12, [r1, #4]\n ldr r4, [r0], #8\n ldr r6, [r1], #8\n"
      LARGER("r4", "r6") LARGER("r5", "r12")
      "str r5, [r3, #4]\n str r4, [r3], #8\n"
      "subs r2, #8\n"
      "bhs 1b\n"
      "2:\n"
      "tst r2, #4\n"
      "beq 3f\n"
      "ldr r4, [r0], #4\n ldr r6, [r1], #4\n"
      LARGER("r4", "r6")
      "str r4, [r3], #4\n"
      "3:\n"
      "ands r2, #3\n"
      "beq 5f\n"
      "4:\n"
      "ldrb r4, [r0], #1\n ldrb r6, [r1], #1\n"
      LARGER("r4", "r6")
      "strb r4, [r3], #1\n"
      "subs r2, #1\n"
      "bne 4b\n"
      "5:\n"
      "pop {r4-r6, pc}");
}
/* clang-format on */

#endif
