/* SPDX-License-Identifier: 0BSD */
#include "ms_steps.h"

#if MS_DSP

/* A tile is four filters by two pixels, and takes every register: r0 the columns, r1 the weights, r2 and r3
 * the pixels' inputs, r4 and r5 the pairs, and for the first and the second pixel these sums. */
#define LOW_0 "r6", "r7"
#define PAIR_0 "r8", "r9"
#define LOW_2 "r10", "r11"
#define PAIR_2 "r12", "lr"

/* clang-format off */
#define ON(step, ...) step(__VA_ARGS__)

#define CLEAR(first, second) "movs " first ", #0\n movs " second ", #0\n"

#define ADD_PRODUCTS(weights, first, second)      \
  "smlad " first ", " weights ", r2, " first "\n" \
  "smlad " second ", " weights ", r3, " second "\n"

/* This computes 16 products in 15 cycles. Loads that change their base come last, where the core can
 * overlap them. */
#define TWO_INPUTS               \
  "ldr r3, [r0, #4]\n"           \
  "ldr r5, [r1, #4]\n"           \
  "ldr r2, [r0], #8\n"           \
  "ldr r4, [r1], #8\n"           \
  ON(ADD_PRODUCTS, "r4", PAIR_0) \
  ON(ADD_PRODUCTS, "r5", PAIR_2) \
  "sxtb16 r4, r4\n"              \
  "sxtb16 r5, r5\n"              \
  ON(ADD_PRODUCTS, "r4", LOW_0)  \
  ON(ADD_PRODUCTS, "r5", LOW_2)

#define PART(low0, low1, pair0, pair1) \
  "sub " pair0 ", " low0 "\n"          \
  "sub " pair1 ", " low1 "\n"

/* This is ms_requantize, with the constants in r3-r5. */
#define REQUANTIZE_ONE(sum)                   \
  "add r2, r4, " sum ", asr #31\n"        \
  "smmlar " sum ", " sum ", r3, r2\n"     \
  "asrs " sum ", r5\n"                    \
  "ssat " sum ", #8, " sum "\n"

/* `doubling` turns the register into twice its filter's sum. */
#define REQUANTIZE(doubling, first, second)              \
  "ldm r1!, {r2-r5}\n"                               \
  "add " first ", r2, " first ", " doubling "\n"     \
  "add " second ", r2, " second ", " doubling "\n"   \
  REQUANTIZE_ONE(first) REQUANTIZE_ONE(second)

/* If there is no second pixel, its store goes to the first one's address and is then overwritten. */
#define STORE(filter, first, second)        \
  "strb " second ", [r4, #" filter "]\n"    \
  "strb " first ", [r3, #" filter "]\n"

/* The stack has the argument, the step to enter at, and the weights' start and end. */
MS_NAKED void ms_multiply_tiles(__attribute__((unused)) ms_tiles_t *tiles) {
  __asm__(
      "push {r4-r11, lr}\n"
      "mov r1, r0\n"
      "ldr r3, [r1, #80]\n"
      "ldr r0, [r1, #84]\n"
      "ldr r2, [r1, #88]\n"
      "ldr r4, [r1, #92]\n"
      "cbz r4, 6f\n"
      /* Stages the panel: 16 bytes if the depth is an odd number of fours, and then 32 at a time. */
      "add lr, r3, r2, lsl #2\n"
      "lsls r5, r2, #29\n"
      "bpl 4f\n"
      "ldm r3!, {r5-r8}\n"
      "stm r4!, {r5-r8}\n"
      "b 5f\n"
      "4:\n"
      "ldm r3!, {r5-r12}\n"
      "stm r4!, {r5-r12}\n"
      "5:\n"
      "cmp r3, lr\n"
      "bne 4b\n"
      "sub r3, r4, r2, lsl #2\n"
      "6:\n"
      "add r4, r3, r2, lsl #2\n"
      "negs r2, r2\n"
      "ubfx r2, r2, #2, #2\n"
      "push {r1-r4}\n"

      "1:\n"
      "ldr r2, [sp, #4]\n"
      "ldr r1, [sp, #8]\n"
      ON(CLEAR, LOW_0) ON(CLEAR, PAIR_0) ON(CLEAR, LOW_2) ON(CLEAR, PAIR_2)
      /* A depth that is no multiple of 16 enters the loop part of the way down. */
      "tbb [pc, r2]\n"
      "2: .byte (10f-2b)/2, (11f-2b)/2, (12f-2b)/2, (13f-2b)/2\n"
      "10:\n" TWO_INPUTS TWO_INPUTS
      "11:\n" TWO_INPUTS TWO_INPUTS
      "12:\n" TWO_INPUTS TWO_INPUTS
      "13:\n" TWO_INPUTS TWO_INPUTS
      "ldr r2, [sp, #12]\n"
      "cmp r1, r2\n"
      "bne 10b\n"

      "ldr r1, [sp]\n"
      ON(PART, LOW_0, PAIR_0) ON(PART, LOW_2, PAIR_2)
      ON(REQUANTIZE, "lsl #1", LOW_0) ON(REQUANTIZE, "asr #7", PAIR_0)
      ON(REQUANTIZE, "lsl #1", LOW_2) ON(REQUANTIZE, "asr #7", PAIR_2)

      "ldm r1, {r2-r5}\n"
      "add r4, r3\n"
      "cmp r4, r5\n"
      "rsb r5, r3, r4, lsl #1\n"
      "str r5, [r1, #4]\n"
      "it hi\n"
      "movhi r4, r3\n"
      /* From here, the flags say whether more pixels follow. */
      "tbb [pc, r2]\n"
      "3: .byte (20f-3b)/2, (21f-3b)/2, (22f-3b)/2, (23f-3b)/2\n"
      "20:\n" ON(STORE, "3", PAIR_2)
      "21:\n" ON(STORE, "2", LOW_2)
      "22:\n" ON(STORE, "1", PAIR_0)
      "23:\n" ON(STORE, "0", LOW_0)
      "blo 1b\n"
      "add sp, #16\n"
      "pop {r4-r11, pc}");
}
/* clang-format on */

#endif
