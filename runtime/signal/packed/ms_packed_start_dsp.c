/* SPDX-License-Identifier: 0BSD */
#include "ms_packed_fft.h"

#if MS_DSP

/* Registers: r0 a pair in the frame's first quarter, r1 the taper, r2 the order, r3 the values, r4 a quarter
 * in bytes, r5 the last pair, and r6 the factor. */

/* clang-format off */
/* Leaves a butterfly's packed results in `sum` and `difference`. Its second pair is at the address in r11. */
#define TAPERED_BUTTERFLY(first_pair, sum, difference)                             \
  "cmp r11, r5\n it hi\n movhi r11, r5\n"                                          \
  "ldr r12, " first_pair "\n ldr r11, [r11]\n"                                     \
  "ldr lr, [r1, #4]\n ldr " sum ", [r1], #8\n"                                     \
  "smulbb " difference ", r12, " sum "\n smultt r12, r12, " sum "\n"               \
  "smlabb " sum ", r11, lr, " difference "\n smlatt r11, r11, lr, r12\n"           \
  "rsb " difference ", " sum ", " difference ", lsl #1\n rsb r12, r11, r12, lsl #1\n" \
  "smmulr " sum ", " sum ", r6\n smmulr r11, r11, r6\n"                            \
  "smmulr " difference ", " difference ", r6\n smmulr r12, r12, r6\n"              \
  "pkhbt " sum ", " sum ", r11, lsl #16\n pkhbt " difference ", " difference ", r12, lsl #16\n"

#define EACH_GROUP(store)                          \
  "1:\n"                                           \
  "add r11, r0, r4, lsl #1\n"                      \
  "add r9, r11, r4\n"                              \
  TAPERED_BUTTERFLY("[r0]", "r7", "r8")            \
  "mov r11, r9\n"                                  \
  TAPERED_BUTTERFLY("[r0, r4]", "r9", "r10")       \
  store                                            \
  "ldrsh r7, [r2], #2\n"                           \
  "add r0, r7\n"                                   \
  "cmp r7, #0\n"                                   \
  "bne 1b\n"                                       \
  "pop {r4-r11, pc}\n"

MS_NAKED void ms_packed_start(__attribute__((unused)) const ms_packed_frame_t *frame) {
  __asm__(
      "push {r4-r11, lr}\n"
      "ldm r0, {r0-r6}\n"
      "add r5, r0, r5, lsl #1\n subs r5, #4\n"
      "tst r4, #0x55555555\n"
      "lsr r4, r4, #1\n"
      "bne 2f\n"
      EACH_GROUP("ssub16 r11, r7, r9\n sasx r12, r8, r10\n sadd16 r7, r7, r9\n ssax r8, r8, r10\n"
                 "stm r3!, {r7, r8, r11, r12}\n")
      "2:\n"
      EACH_GROUP("stm r3!, {r7-r10}\n"));
}
/* clang-format on */

#endif
