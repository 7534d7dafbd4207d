/* SPDX-License-Identifier: 0BSD */
#include "ms_fft_dsp.h"

#if MS_FLOAT_ASSEMBLY

/* Registers: r0 the first butterfly with this twiddle factor, r1 the values' end, r2 the span and r4 the step
 * in bytes, r3 the cosines, r5 the angle and r6 a quarter turn in bytes, r7 and r8-r10 a butterfly's four
 * values, and s10-s15 its twiddle factors. */

/* clang-format off */
#define EACH_BUTTERFLY(turns)                                                     \
  "mov r7, r0\n"                                                                  \
  "1:\n"                                                                          \
  "add r8, r7, r2\n add r9, r8, r2\n add r10, r9, r2\n"                           \
  MS_LOAD_COMPLEX(2, 3, "r8") MS_LOAD_COMPLEX(4, 5, "r9")                         \
  MS_LOAD_COMPLEX(6, 7, "r10") MS_LOAD_COMPLEX(0, 1, "r7")                        \
  turns                                                                           \
  MS_BUTTERFLY(0, 1, 2, 3, 4, 5, 6, 7, 8, 9)                                      \
  "vstm r7, {s0, s1}\n vstm r8, {s4, s5}\n vstm r9, {s6, s7}\n vstm r10, {s8, s9}\n" \
  "adds r7, r10, r2\n"                                                            \
  "cmp r7, r1\n"                                                                  \
  "blo 1b\n"

/* Replaces an angle with the address of the cosine of its absolute value. The flags hold its sign. */
#define ADDRESS(angle) "it mi\n rsbmi " angle ", " angle ", #0\n add " angle ", r3\n"

MS_NAKED void ms_fft_stage(__attribute__((unused)) float *z, __attribute__((unused)) int32_t size,
                           __attribute__((unused)) int32_t span, __attribute__((unused)) const float *cosines,
                           __attribute__((unused)) int32_t step) {
  __asm__(
      "push {r4-r10, lr}\n"
      "ldr r4, [sp, #32]\n"
      "lsls r4, r4, #2\n"
      "lsls r2, r2, #2\n"
      "mov r6, r1\n"
      "add r1, r0, r1, lsl #2\n"
      "mov r5, r4\n"
      EACH_BUTTERFLY("")
      "2:\n"
      "adds r0, #8\n"
      "adds r7, r3, r5\n"
      "sub r8, r6, r5\n add r8, r3\n"
      "add r9, r3, r5, lsl #1\n"
      "subs r10, r6, r5, lsl #1\n" ADDRESS("r10")
      "add r12, r5, r5, lsl #1\n"
      "subs lr, r6, r12\n" ADDRESS("lr")
      "cmp r12, r6, lsl #1\n it hi\n rsbhi r12, r12, r6, lsl #2\n add r12, r3\n"
      "vldr s10, [r7]\n vldr s11, [r8]\n vldr s12, [r9]\n"
      "vldr s13, [r10]\n vldr s14, [r12]\n vldr s15, [lr]\n"
      EACH_BUTTERFLY(MS_TURN(2, 3, vmul, 12, vmul, 13, 8, 9) MS_TURN(4, 5, vmul, 10, vmul, 11, 8, 9)
                     MS_TURN(6, 7, vmul, 14, vmul, 15, 8, 9))
      "adds r5, r4\n"
      "cmp r5, r6\n"
      "bne 2b\n"
      "pop {r4-r10, pc}");
}
/* clang-format on */

#endif
