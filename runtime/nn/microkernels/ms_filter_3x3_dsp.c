/* SPDX-License-Identifier: 0BSD */
#include "ms_steps.h"

#if MS_DSP

/* This computes two outputs at a time, down each column. Registers: r0 the plane, r1 the output, r6 and r7
 * the sums. r8-r12 and lr have the doubled weights: for each column of taps, its first two and its last
 * two. */

/* clang-format off */
#define LOAD_TAPS(at, first, last)       \
  "ldrsb r2, [r1, #" at "]\n"            \
  "ldrsb r3, [r1, #" at " + 1]\n"        \
  "ldrsb r4, [r1, #" at " + 2]\n"        \
  "pkhbt r2, r2, r3, lsl #16\n"          \
  "pkhbt r3, r3, r4, lsl #16\n"          \
  "sadd16 " first ", r2, r2\n"           \
  "sadd16 " last ", r3, r3\n"

/* `so_far` is the second sum, or at first the bias that both start from. A plane's columns are 64 bytes apart. */
#define TAPS_STRIDE_1(at, first, last, so_far) \
  "ldr r2, [r0, #" at "]\n"                    \
  "ldr r3, [r0, #" at " + 4]\n"                \
  "smlatb r7, r2, " first ", " so_far "\n"     \
  "smlad r7, r3, " last ", r7\n"               \
  "smlad r6, r2, " first ", r6\n"              \
  "smlabt r6, r3, " last ", r6\n"

#define TAPS_STRIDE_2(at, first, last, so_far) \
  "ldr r2, [r0, #" at "]\n"                    \
  "ldr r3, [r0, #" at " + 4]\n"                \
  "ldr r4, [r0, #" at " + 8]\n"                \
  "smlad r7, r3, " first ", " so_far "\n"      \
  "smlabt r7, r4, " last ", r7\n"              \
  "smlad r6, r2, " first ", r6\n"              \
  "smlabt r6, r3, " last ", r6\n"

/* This is ms_requantize, with the constants in r3-r5. */
#define REQUANTIZE(sum)                   \
  "add r2, r4, " sum ", asr #31\n"    \
  "smmlar " sum ", " sum ", r3, r2\n" \
  "asrs " sum ", r5\n"                \
  "ssat " sum ", #8, " sum "\n"

#define COLUMN(label, taps, advance)  \
  label ":\n"                         \
  "ldr r6, [sp]\n"                    \
  taps("0", "r8", "r9", "r6")         \
  taps("64", "r10", "r11", "r7")      \
  taps("128", "r12", "lr", "r7")      \
  "ldr r3, [sp, #4]\n"                \
  "ldr r4, [sp, #8]\n"                \
  "ldr r5, [sp, #12]\n"               \
  REQUANTIZE("r6") REQUANTIZE("r7")           \
  "ldr r2, [sp, #16]\n"               \
  "ldr r3, [sp, #24]\n"               \
  "strb r6, [r1]\n"                   \
  "add r1, r2\n"                      \
  "cmp r1, r3\n"                      \
  "beq 4f\n"                          \
  "strb r7, [r1]\n"                   \
  "add r1, r2\n"                      \
  "adds r0, #" advance "\n"           \
  "cmp r1, r3\n"                      \
  "bne " label "b\n"

/* The stack has a copy of the argument up to `out`, in which `rows` becomes the address after a column's last
 * output, and `columns`, `plane` and `out` move on. */
MS_NAKED void ms_filter_3x3(__attribute__((unused)) const ms_filter_t *filter) {
  __asm__(
      "push {r4-r11, lr}\n"
      "ldm r0, {r0-r12}\n"
      "mla r6, r6, r4, r11\n"
      "push {r0-r11}\n"
      "mov r1, r12\n"
      LOAD_TAPS("0", "r8", "r9") LOAD_TAPS("3", "r10", "r11") LOAD_TAPS("6", "r12", "lr")
      "ldr r0, [sp, #40]\n"
      "ldr r1, [sp, #44]\n"

      "1:\n"
      "ldr r2, [sp, #32]\n"
      "cmp r2, #1\n"
      "beq 3f\n"
      COLUMN("2", TAPS_STRIDE_2, "8")
      "b 4f\n"
      COLUMN("3", TAPS_STRIDE_1, "4")

      "4:\n"
      "ldr r2, [sp, #20]\n"
      "ldr r4, [sp, #28]\n"
      "ldr r5, [sp, #36]\n"
      "ldr r0, [sp, #40]\n"
      "ldr r1, [sp, #44]\n"
      "add r3, r2\n"
      "add r1, r2\n"
      "add r0, r0, r5, lsl #1\n"
      "subs r4, #1\n"
      "str r3, [sp, #24]\n"
      "str r4, [sp, #28]\n"
      "str r0, [sp, #40]\n"
      "str r1, [sp, #44]\n"
      "bne 1b\n"
      "add sp, #48\n"
      "pop {r4-r11, pc}");
}
/* clang-format on */

#endif
