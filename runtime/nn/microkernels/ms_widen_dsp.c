/* SPDX-License-Identifier: 0BSD */
#include "ms_steps.h"

#if MS_DSP

/* Registers: r0 the inputs, r1 runs left, r2 the column, r3 a run's length, r4 the gap after it, r5 its
 * end. */

/* clang-format off */
#define SPREAD(word)                  \
  "sxtb16 r12, " word "\n"            \
  "sxtb16 " word ", " word ", ror #8\n" \
  "str " word ", [r2, #8]\n"          \
  "str r12, [r2], #16\n"

MS_NAKED void ms_widen(__attribute__((unused)) const int8_t *x,
                                     __attribute__((unused)) const ms_runs_t *runs,
                                     __attribute__((unused)) int16_t *column) {
  __asm__(
      "push {r4-r6, lr}\n"
      "ldm r1, {r1, r3, r4}\n"
      "subs r4, r3\n"
      "1:\n"
      "adds r5, r0, r3\n"
      "tst r3, #4\n"
      "beq 2f\n"
      "ldr r6, [r0], #4\n"
      SPREAD("r6")
      "cmp r0, r5\n"
      "beq 3f\n"
      "2:\n"
      "ldr lr, [r0, #4]\n"
      "ldr r6, [r0], #8\n"
      SPREAD("r6")
      SPREAD("lr")
      "cmp r0, r5\n"
      "bne 2b\n"
      "3:\n"
      "add r0, r4\n"
      "subs r1, #1\n"
      "bne 1b\n"
      "pop {r4-r6, pc}");
}
/* clang-format on */

#endif
