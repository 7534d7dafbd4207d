/* SPDX-License-Identifier: 0BSD */
#include "ms_steps.h"

#if MS_DSP

/* Registers: r0 inputs, r1 weights, r2-r5 the pairs, r6 and r7 the odd and the even inputs, r8-r11 the
 * sums (low 0, pair 0, low 2, pair 2), r12 the end of the inputs, lr the step to enter at. */

/* clang-format off */
#define PRODUCTS(weights, x, low, pair)       \
  "smlad " pair ", " weights ", " x ", " pair "\n" \
  "sxtb16 " weights ", " weights "\n"         \
  "smlad " low ", " weights ", " x ", " low "\n"

/* This computes 16 products in 20 cycles. Loads that change their base come last, where the core can
 * overlap them. */
#define FOUR_INPUTS                  \
  "ldr r3, [r1, #4]\n"               \
  "ldr r4, [r1, #8]\n"               \
  "ldr r5, [r1, #12]\n"              \
  "ldr r2, [r1], #16\n"              \
  "ldr r6, [r0], #4\n"               \
  "sxtb16 r7, r6\n"                  \
  "sxtb16 r6, r6, ror #8\n"          \
  PRODUCTS("r2", "r7", "r8", "r9")   \
  PRODUCTS("r3", "r7", "r10", "r11") \
  PRODUCTS("r4", "r6", "r8", "r9")   \
  PRODUCTS("r5", "r6", "r10", "r11")

/* This is ms_scale_down, with r3 the scales, r8 their step, and r9 twice the zero point plus one. */
#define RESCALE(sum)                          \
  "ldr r11, [r3, #4]\n"                     \
  "ldr r10, [r3]\n"                         \
  "add r3, r3, r8, lsl #2\n"                \
  "lsls " sum ", #1\n"                      \
  "asrs r0, " sum ", #31\n"                 \
  "smmlar " sum ", " sum ", r10, r0\n"      \
  "mvn r0, r11\n"                           \
  "asrs " sum ", r0\n"                      \
  "add " sum ", r9\n"                       \
  "ssat " sum ", #8, " sum ", asr #1\n"     \
  "strb " sum ", [r2], #1\n"

/* The stack has the argument from `depth` on, with the gap between panels in place of their size. */
MS_NAKED void ms_dot(__attribute__((unused)) const ms_dot_t *dot) {
  __asm__(
      "push {r4-r11, lr}\n"
      "ldm r0, {r1-r10}\n"
      "add r10, r10\n"
      "add r10, #1\n"
      "add r12, r2, r3\n"
      "sub r4, r4, r3, lsl #2\n"
      "negs r2, r3\n"
      "ubfx lr, r2, #2, #3\n"
      "push {r3-r10}\n"

      "1:\n"
      "sub r0, r12, r3\n"
      "mov r8, #0\n"
      "mov r9, #0\n"
      "mov r10, #0\n"
      "mov r11, #0\n"
      /* A depth that is no multiple of 32 enters the loop part of the way down. */
      "tbb [pc, lr]\n"
      "2: .byte (10f-2b)/2, (11f-2b)/2, (12f-2b)/2, (13f-2b)/2, (14f-2b)/2, (15f-2b)/2, (16f-2b)/2, (17f-2b)/2\n"
      ".irp step, 10, 11, 12, 13, 14, 15, 16, 17\n"
      "\\step:\n" FOUR_INPUTS
      ".endr\n"
      "cmp r0, r12\n"
      "bne 10b\n"

      "sub r9, r9, r8\n"
      "sub r11, r11, r10\n"
      "ldr r0, [sp, #12]\n"
      "ldr r2, [sp, #16]\n"
      "ldr r3, [sp, #20]\n"
      "ldm r0!, {r4-r7}\n"
      "str r0, [sp, #12]\n"
      "add r4, r8\n"
      "add r5, r5, r9, asr #8\n"
      "add r6, r10\n"
      "add r7, r7, r11, asr #8\n"
      "cbnz r3, 3f\n"
      "stm r2!, {r4-r7}\n"
      "b 4f\n"
      "3:\n"
      "ldrd r8, r9, [sp, #24]\n"
      RESCALE("r4") RESCALE("r5") RESCALE("r6") RESCALE("r7")
      "str r3, [sp, #20]\n"
      "4:\n"
      "ldm sp, {r3-r5}\n"
      "str r2, [sp, #16]\n"
      "add r1, r4\n"
      "subs r5, #1\n"
      "str r5, [sp, #8]\n"
      "bne 1b\n"
      "add sp, #32\n"
      "pop {r4-r11, pc}");
}
/* clang-format on */

#endif
