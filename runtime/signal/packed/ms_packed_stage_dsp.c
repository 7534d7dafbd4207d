/* SPDX-License-Identifier: 0BSD */
#include "ms_packed_fft.h"

#if MS_DSP

/* Registers: r0 a butterfly's first value, r1 its fourth input's twiddle factor and lr their end, r2 the span
 * in bytes, and r3 MS_PACKED_ONE. The stack has the values' end and the first twiddle factor's address. A
 * span is even. */

/* clang-format off */
#define BUTTERFLY                                                                      \
  "add r7, r0, r2\n"                                                                   \
  "ldr r4, [r0]\n ldr r5, [r7]\n ldr r6, [r0, r2, lsl #1]\n ldr r7, [r7, r2, lsl #1]\n" \
  "ldr r8, [r1, r2, lsl #1]\n ldr r9, [r1, r2]\n ldr r10, [r1], #4\n"                  \
  "smlabb r11, r4, r3, r3\n smlatb r4, r4, r3, r3\n"                                   \
  "smlad r12, r8, r5, r11\n smlsdx r5, r8, r5, r4\n"                                   \
  "smuad r8, r9, r6\n smusdx r6, r9, r6\n"                                             \
  "smlad r9, r10, r7, r8\n smlsdx r7, r10, r7, r6\n"                                   \
  "rsb r11, r12, r11, lsl #1\n rsb r4, r5, r4, lsl #1\n"                               \
  "rsb r8, r9, r8, lsl #1\n rsb r6, r7, r6, lsl #1\n"                                  \
  "add r10, r12, r9\n sub r12, r12, r9\n add r9, r5, r7\n subs r5, r7\n"               \
  "pkhtb r10, r9, r10, asr #16\n pkhtb r12, r5, r12, asr #16\n"                        \
  "add r5, r11, r6\n sub r7, r4, r8\n sub r11, r11, r6\n add r4, r8\n"                 \
  "pkhtb r5, r7, r5, asr #16\n pkhtb r4, r4, r11, asr #16\n"                           \
  "adds r7, r0, r2\n"                                                                  \
  "str r12, [r0, r2, lsl #1]\n str r5, [r7]\n str r4, [r7, r2, lsl #1]\n str r10, [r0], #4\n"

MS_NAKED void ms_packed_stage(__attribute__((unused)) uint32_t *z,
                              __attribute__((unused)) int32_t count,
                              __attribute__((unused)) int32_t span,
                              __attribute__((unused)) const int32_t *twiddles) {
  __asm__(
      "add r1, r0, r1, lsl #2\n"
      "push {r1, r3-r11, lr}\n"
      "lsls r2, r2, #2\n"
      "mov r1, r3\n"
      "add lr, r3, r2\n"
      "movw r3, #32767\n"
      "1:\n"
      BUTTERFLY BUTTERFLY
      "cmp r1, lr\n"
      "bne 1b\n"
      "ldr r4, [sp]\n ldr r1, [sp, #4]\n"
      "add r0, r2\n add r0, r0, r2, lsl #1\n"
      "cmp r0, r4\n"
      "bne 1b\n"
      "pop {r1, r3-r11, pc}");
}
/* clang-format on */

#endif
