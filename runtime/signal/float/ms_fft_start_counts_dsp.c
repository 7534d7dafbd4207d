/* SPDX-License-Identifier: 0BSD */
#include "ms_fft_dsp.h"

#if MS_FLOAT_ASSEMBLY

/* Registers: r0 a row's size in bytes, r1 the samples, r2 the taper, r3 the order, r4 the values, r5 a
 * quarter of the transform in bytes of samples, r6 the last sample, and r7 the values' end, less 1 for
 * radix 2. */

/* clang-format off */
#define LOAD_PAIRS "ldrsh r10, [r8]\n ldrsh r11, [r8, r0]\n ldrsh r12, [r9]\n ldrsh lr, [r9, r0]\n"
#define CLAMPED(to) "cmp " to ", r6\n it hi\n movhi " to ", r6\n ldrsh " to ", [" to "]\n"
#define CONVERT(re, im) "vcvt.f32.s32 s" #re ", s" #re "\n vcvt.f32.s32 s" #im ", s" #im "\n"

MS_NAKED void ms_fft_start_counts(__attribute__((unused)) const ms_framing_t *framing,
                                  __attribute__((unused)) const int16_t *x,
                                  __attribute__((unused)) const float *taper,
                                  __attribute__((unused)) const uint16_t *order,
                                  __attribute__((unused)) float *z) {
  __asm__(
      "push {r4-r11, lr}\n"
      "ldr r4, [sp, #36]\n"
      "ldr r6, [r0, #4]\n ldr r5, [r0, #16]\n ldr r0, [r0, #12]\n"
      "lsls r0, r0, #1\n"
      "subs r6, #1\n mla r6, r6, r0, r1\n"
      "add r7, r4, r5, lsl #2\n"
      "tst r5, #0x55555555\n it ne\n subne r7, #1\n"
      "lsrs r5, r5, #2\n muls r5, r0, r5\n"
      "1:\n"
      "ldrh r8, [r3], #2\n"
      "mul r8, r8, r0\n add r8, r1, r8, lsl #1\n add r9, r8, r5\n"
      LOAD_PAIRS
      "vmov s8, s9, r10, r11\n vmov s12, s13, r12, lr\n"
      "add r8, r9, r5\n add r9, r8, r5\n"
      "cmp r9, r6\n"
      "bhs 4f\n"
      LOAD_PAIRS
      "2:\n"
      "vmov s10, s11, r10, r11\n vmov s14, s15, r12, lr\n"
      "vldm r2!, {s0-s7}\n"
      CONVERT(8, 9) CONVERT(10, 11) CONVERT(12, 13) CONVERT(14, 15)
      MS_VFP(vmul, 8, 8, 0) MS_VFP(vmul, 9, 9, 1) MS_VFP(vmul, 10, 10, 2) MS_VFP(vmul, 11, 11, 3)
      MS_VFP(vmul, 12, 12, 4) MS_VFP(vmul, 13, 13, 5) MS_VFP(vmul, 14, 14, 6) MS_VFP(vmul, 15, 15, 7)
      MS_VFP(vadd, 0, 8, 10) MS_VFP(vadd, 1, 9, 11) MS_VFP(vsub, 2, 8, 10) MS_VFP(vsub, 3, 9, 11)
      MS_VFP(vadd, 4, 12, 14) MS_VFP(vadd, 5, 13, 15) MS_VFP(vsub, 6, 12, 14) MS_VFP(vsub, 7, 13, 15)
      "tst r7, #1\n"
      "bne 3f\n"
      MS_VFP(vadd, 8, 0, 4) MS_VFP(vadd, 9, 1, 5) MS_VFP(vadd, 10, 2, 7) MS_VFP(vsub, 11, 3, 6)
      MS_VFP(vsub, 12, 0, 4) MS_VFP(vsub, 13, 1, 5) MS_VFP(vsub, 14, 2, 7) MS_VFP(vadd, 15, 3, 6)
      "vstm r4!, {s8-s15}\n"
      "cmp r4, r7\n"
      "blo 1b\n"
      "pop {r4-r11, pc}\n"
      "3:\n"
      "vstm r4!, {s0-s7}\n"
      "cmp r4, r7\n"
      "blo 1b\n"
      "pop {r4-r11, pc}\n"
      "4:\n"
      "mov r10, r8\n add r11, r8, r0\n"
      CLAMPED("r10") CLAMPED("r11")
      "ldrsh lr, [r6]\n mov r12, lr\n"
      "b 2b");
}
/* clang-format on */

#endif
