/* SPDX-License-Identifier: 0BSD */
#include "ms_steps.h"

#if MS_M0

/* Compilers keep the sums on the stack, since most instructions reach only r0-r7. Here r8-r11 have them, r0
 * the weights and r12 their end, r1 the inputs, r2 and r3 two pairs each, r4 two inputs and r5 one of them.
 * Taking a weight out of its word doubles as the copy that a multiplication needs. lr has the next
 * result, and the stack has the other arguments. */

/* clang-format off */
#define LOWER(to, word) "sxth " to ", " word "\n"
#define UPPER(to, word) "asrs " to ", " word ", #16\n"

#define ONE_PAIR(half, word, low_sum, pair_sum)    \
  half("r6", word)                                 \
  "sxtb r7, r6\n"                                  \
  "muls r7, r5, r7\n add " low_sum ", r7\n"        \
  "muls r6, r5, r6\n add " pair_sum ", r6\n"

#define ONE_INPUT(half) half("r5", "r4") ONE_PAIR(half, "r2", "r8", "r9") ONE_PAIR(half, "r3", "r10", "r11")

#define TWO_INPUTS(at)       \
  "ldm r0!, {r2, r3}\n"      \
  "ldr r4, [r1, #" at "]\n"  \
  ONE_INPUT(LOWER) ONE_INPUT(UPPER)

MS_NAKED void ms_multiply_panel(__attribute__((unused)) const int16_t *w,
                                __attribute__((unused)) const int16_t *x,
                                __attribute__((unused)) int32_t depth, __attribute__((unused)) int32_t pixels,
                                __attribute__((unused)) ms_panel_sums_t *sums) {
  __asm__(
      ".syntax unified\n"
      "push {r4-r7, lr}\n"
      "mov r4, r8\n mov r5, r9\n mov r6, r10\n mov r7, r11\n"
      "push {r4-r7}\n"
      "ldr r4, [sp, #36]\n"
      "mov lr, r4\n"
      "lsls r4, r2, #2\n"
      "adds r4, r0\n"
      "mov r12, r4\n"
      "3:\n"
      "push {r0-r3}\n"
      "movs r3, #0\n"
      "mov r8, r3\n mov r9, r3\n mov r10, r3\n mov r11, r3\n"
      /* A depth that is no multiple of 8 enters the loop halfway. */
      "lsls r2, r2, #29\n"
      "beq 1f\n"
      "subs r1, #16\n"
      "b 2f\n"
      "1:\n"
      TWO_INPUTS("0") TWO_INPUTS("8")
      "2:\n"
      TWO_INPUTS("16") TWO_INPUTS("24")
      "adds r1, #32\n"
      "cmp r0, r12\n"
      "bne 1b\n"
      "mov r0, r8\n mov r1, r9\n mov r2, r10\n mov r3, r11\n"
      "mov r4, lr\n"
      "stm r4!, {r0-r3}\n"
      "mov lr, r4\n"
      "pop {r0-r3}\n"
      "adds r1, #4\n"
      "subs r3, #1\n"
      "beq 4f\n"
      "b 3b\n"
      "4:\n"
      "pop {r4-r7}\n"
      "mov r8, r4\n mov r9, r5\n mov r10, r6\n mov r11, r7\n"
      "pop {r4-r7, pc}");
}
/* clang-format on */

#endif
