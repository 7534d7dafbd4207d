/* SPDX-License-Identifier: 0BSD */
#include "ms_steps.h"

#if MS_M0

/* Compilers keep the sums on the stack, since most instructions reach only r0-r7. Here r8-r11 have them, r0
 * the weights, r1 the inputs and r12 their end, r2 and r3 two inputs of each pixel, r4 two pairs, r5 one pair
 * and r6 its low byte. Taking a half out of its word doubles as the copy that a multiplication needs. */

/* clang-format off */
#define LOWER(to, word) "sxth " to ", " word "\n"
#define UPPER(to, word) "asrs " to ", " word ", #16\n"

#define PRODUCT(half, inputs, weight, sum) \
  half("r7", inputs)                       \
  "muls r7, " weight ", r7\n"              \
  "add " sum ", r7\n"

#define ONE_INPUT(half)            \
  half("r5", "r4")                 \
  "sxtb r6, r5\n"                  \
  PRODUCT(half, "r2", "r6", "r8")  \
  PRODUCT(half, "r3", "r6", "r9")  \
  PRODUCT(half, "r2", "r5", "r10") \
  PRODUCT(half, "r3", "r5", "r11")

#define TWO_INPUTS(at)       \
  "ldm r1!, {r2, r3}\n"      \
  "ldr r4, [r0, #" at "]\n"  \
  ONE_INPUT(LOWER) ONE_INPUT(UPPER)

MS_NAKED void ms_multiply_pair(__attribute__((unused)) const int16_t *w,
                                             __attribute__((unused)) const int16_t *x,
                                             __attribute__((unused)) int32_t depth,
                                             __attribute__((unused)) uint32_t sums[2][2]) {
  __asm__(
      ".syntax unified\n"
      "push {r4-r7, lr}\n"
      "mov r4, r8\n mov r5, r9\n mov r6, r10\n mov r7, r11\n"
      "push {r3-r7}\n"
      "lsls r2, r2, #2\n"
      "adds r2, r1\n"
      "mov r12, r2\n"
      "movs r2, #0\n"
      "mov r8, r2\n mov r9, r2\n mov r10, r2\n mov r11, r2\n"
      "1:\n"
      TWO_INPUTS("0") TWO_INPUTS("8")
      "adds r0, #16\n"
      "cmp r1, r12\n"
      "bne 1b\n"
      "mov r0, r8\n mov r1, r9\n mov r2, r10\n mov r4, r11\n"
      "pop {r3}\n"
      "stm r3!, {r0-r2, r4}\n"
      "pop {r4-r7}\n"
      "mov r8, r4\n mov r9, r5\n mov r10, r6\n mov r11, r7\n"
      "pop {r4-r7, pc}");
}
/* clang-format on */

#endif
