/* SPDX-License-Identifier: 0BSD */
#include "ms_summary.h"
#include "ms_thumb2.h"

#if MS_THUMB2_FPU

/* Registers: r0 and r3 the early and the late row, r2 the bytes of a row, r4 the weights, r5 and r6 the early
 * and the late output, r1 the weights left, s0 the mean. */

/* clang-format off */
#define WEIGH(value, weight)                          \
  "vsub.f32 " value ", " value ", s0\n"               \
  "vmul.f32 " value ", " value ", " weight "\n"

MS_NAKED void ms_taper(__attribute__((unused)) const float *x, __attribute__((unused)) int32_t length,
                       __attribute__((unused)) int32_t channels, __attribute__((unused)) const float *mean,
                       __attribute__((unused)) const float *taper, __attribute__((unused)) float *out) {
  __asm__(
      "push {r4-r7}\n"
      "ldr r4, [sp, #16]\n"
      "ldr r5, [sp, #20]\n"
      "vldr s0, [r3]\n"
      "lsls r2, #2\n"
      "mla r3, r1, r2, r0\n"
      "add r6, r5, r1, lsl #2\n"
      "movs r7, #0\n"
      "stm r5!, {r7}\n"
      /* The loop takes two weights at a time, so an odd one goes first. */
      "lsrs r1, #2\n"
      "bcs 2f\n"
      "1:\n"
      "adds r7, r0, r2\n"
      "adds r0, r7, r2\n"
      "sub r12, r3, r2\n"
      "sub r3, r12, r2\n"
      "vldr s1, [r7]\n"
      "vldr s2, [r0]\n"
      "vldr s3, [r3]\n"
      "vldr s4, [r12]\n"
      "vldm r4!, {s5, s6}\n"
      WEIGH("s1", "s5") WEIGH("s2", "s6") WEIGH("s3", "s6") WEIGH("s4", "s5")
      "vstm r5!, {s1, s2}\n"
      "vstmdb r6!, {s3, s4}\n"
      "subs r1, #1\n"
      "bne 1b\n"
      "pop {r4-r7}\n"
      "bx lr\n"

      "2:\n"
      "add r0, r2\n"
      "subs r3, r2\n"
      "vldr s1, [r0]\n"
      "vldr s4, [r3]\n"
      "vldm r4!, {s5}\n"
      WEIGH("s1", "s5") WEIGH("s4", "s5")
      "vstm r5!, {s1}\n"
      "vstmdb r6!, {s4}\n"
      "b 1b");
}
/* clang-format on */

#endif
