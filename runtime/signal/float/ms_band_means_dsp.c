/* SPDX-License-Identifier: 0BSD */
#include "ms_fft_dsp.h"

#if MS_FLOAT_ASSEMBLY

/* Registers: r0 the powers, r1 the results' end, r2 the spans, r3 the shapes, r12 the results, r4 the peak,
 * r5 and r6 each side's bins, r7 the next bin, s0-s4 the shape, and s15 zero. */

/* clang-format off */
#define BIN(power, ramp) MS_VFP(vadd, ramp, ramp, 5) MS_VFP(vadd, 5, 5, power)

/* Leaves a side's weighted sum in `ramp`. s5 is the running sum, and `sign` the direction. */
#define SIDE(bins, sign, slope, foot, ramp)                                                            \
  "vmov.f32 s5, s15\n vmov.f32 s" #ramp ", s15\n"                                                      \
  "lsls lr, " bins ", #31\n"                                                                           \
  "beq 2f\n"                                                                                           \
  "vldr s5, [r7]\n add r7, r7, #" sign "8\n"                                                           \
  "2:\n"                                                                                               \
  "lsrs " bins ", " bins ", #2\n"                                                                      \
  "bcc 3f\n"                                                                                           \
  "vldr s8, [r7]\n vldr s9, [r7, #" sign "8]\n add r7, r7, #" sign "16\n"                              \
  BIN(8, ramp) BIN(9, ramp)                                                                            \
  "3:\n"                                                                                               \
  "beq 5f\n"                                                                                           \
  "4:\n"                                                                                               \
  "vldr s8, [r7]\n vldr s9, [r7, #" sign "8]\n vldr s10, [r7, #" sign "16]\n vldr s11, [r7, #" sign "24]\n" \
  "add r7, r7, #" sign "32\n"                                                                          \
  BIN(8, ramp) BIN(9, ramp) BIN(10, ramp) BIN(11, ramp)                                                \
  "subs " bins ", #1\n"                                                                                \
  "bne 4b\n"                                                                                           \
  "5:\n"                                                                                               \
  MS_VFP(vmul, 5, foot, 5) MS_VFP(vadd, ramp, 5, ramp) MS_VFP(vmul, ramp, slope, ramp)

MS_NAKED void ms_band_means(__attribute__((unused)) const float *power,
                            __attribute__((unused)) int32_t bands,
                            __attribute__((unused)) const int32_t *spans,
                            __attribute__((unused)) const float *shapes,
                            __attribute__((unused)) float *out) {
  __asm__(
      "ldr r12, [sp]\n"
      "push {r4-r7, lr}\n"
      "add r1, r12, r1, lsl #2\n"
      "movs r4, #0\n vmov s15, r4\n"
      "1:\n"
      "ldm r2!, {r4-r6}\n"
      "vldm r3!, {s0-s4}\n"
      "add r4, r0, r4, lsl #3\n"
      "mov r7, r4\n"
      SIDE("r5", "-", 0, 1, 6)
      "add r7, r4, #8\n"
      SIDE("r6", "", 2, 3, 7)
      MS_VFP(vadd, 6, 6, 7) MS_VFP(vdiv, 6, 6, 4)
      "vstm r12!, {s6}\n"
      "cmp r12, r1\n"
      "bne 1b\n"
      "pop {r4-r7, pc}");
}
/* clang-format on */

#endif
