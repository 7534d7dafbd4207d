/* SPDX-License-Identifier: 0BSD */
#include "ms_fft_dsp.h"

#if MS_FLOAT_ASSEMBLY

/* Registers: r0 and r1 the rising and the falling butterfly, lr their sum, r2 the span and r4 the angle k in
 * bytes, r3 the cosines, r5 and r6 the rising and the falling result, r7 the gap and r8 the stride in bytes,
 * s18-s23 the twiddle factors, and s24 a half. */

/* clang-format off */
#define LOAD_FOUR(from, a_re, a_im, b_re, b_im, c_re, c_im, d_re, d_im)           \
  "add r9, " from ", r2\n add r10, r9, r2\n add r11, r10, r2\n"                   \
  MS_LOAD_COMPLEX(a_re, a_im, from) MS_LOAD_COMPLEX(b_re, b_im, "r9")             \
  MS_LOAD_COMPLEX(c_re, c_im, "r10") MS_LOAD_COMPLEX(d_re, d_im, "r11")

#define POWERS(a_re, a_im, b_re, b_im, cosine, sine, low, high)                   \
  MS_VFP(vadd, 12, a_re, b_re) MS_VFP(vsub, 13, a_im, b_im)                       \
  MS_VFP(vadd, a_im, a_im, b_im) MS_VFP(vsub, a_re, b_re, a_re)                   \
  MS_TURN(a_im, a_re, vmul, cosine, vmul, sine, b_re, b_im)                       \
  MS_VFP(vadd, b_re, 12, a_im) MS_VFP(vadd, b_im, 13, a_re)                       \
  MS_VFP(vsub, 12, 12, a_im) MS_VFP(vsub, 13, 13, a_re)                           \
  MS_VFP(vmul, b_re, b_re, b_re) MS_VFP(vmul, b_im, b_im, b_im)                   \
  MS_VFP(vmul, 12, 12, 12) MS_VFP(vmul, 13, 13, 13)                               \
  MS_VFP(vadd, b_re, b_re, b_im) MS_VFP(vadd, 12, 12, 13)                         \
  MS_VFP(vmul, b_re, b_re, 24) MS_VFP(vmul, 12, 12, 24)                           \
  "vstr s" #b_re ", [" low "]\n vstr s12, [" high "]\n"

MS_NAKED void ms_fft_last_stage(__attribute__((unused)) const float *z,
                                __attribute__((unused)) int32_t size,
                                __attribute__((unused)) const float *cosines,
                                __attribute__((unused)) float *out,
                                __attribute__((unused)) int32_t stride) {
  __asm__(
      "push {r4-r11, lr}\n"
      "ldr r8, [sp, #36]\n"
      "vpush {s16-s24}\n"
      "vmov.f32 s24, #0.5\n"
      "mov r5, r3\n mov r3, r2\n mov r2, r1\n"
      "lsl r8, r8, #2\n"
      "lsrs r7, r2, #3\n mul r7, r7, r8\n"
      "adds r6, r5, r7\n"
      "mov r1, r0\n"
      "add lr, r2, r0, lsl #1\n"
      "movs r4, #0\n"
      "1:\n"
      "add r9, r3, r4, lsl #1\n add r10, r3, r4, lsl #2\n add r11, r10, r4, lsl #1\n"
      "vldr s18, [r9]\n vldr s20, [r10]\n vldr s22, [r11]\n"
      "add r12, r3, r2\n"
      "sub r9, r12, r4, lsl #1\n sub r10, r12, r4, lsl #2\n"
      "subs r11, r12, r11\n it mi\n rsbmi r11, r11, #0\n add r11, r3\n"
      "vldr s19, [r9]\n vldr s21, [r10]\n vldr s23, [r11]\n"
      LOAD_FOUR("r0", 0, 1, 2, 3, 4, 5, 6, 7)
      LOAD_FOUR("r1", 10, 11, 12, 13, 14, 15, 16, 17)
      MS_TURN(2, 3, vmul, 20, vmul, 21, 8, 9)
      MS_TURN(4, 5, vmul, 18, vmul, 19, 8, 9)
      MS_TURN(6, 7, vmul, 22, vmul, 23, 8, 9)
      MS_BUTTERFLY(0, 1, 2, 3, 4, 5, 6, 7, 8, 9)
      MS_TURN(12, 13, vnmul, 20, vmul, 21, 2, 3)
      MS_TURN(14, 15, vmul, 19, vmul, 18, 2, 3)
      MS_TURN(16, 17, vnmul, 23, vnmul, 22, 2, 3)
      MS_BUTTERFLY(10, 11, 12, 13, 14, 15, 16, 17, 2, 3));
  /* C99 limits a string's length. A naked function has no code of the compiler's between its statements. */
  __asm__(
      "add r9, r3, r4\n sub r12, r12, r4\n add r10, r9, r2, lsr #1\n sub r11, r12, r2, lsr #1\n"
      "vldr s18, [r9]\n vldr s19, [r12]\n vldr s20, [r10]\n vldr s21, [r11]\n"
      "add r9, r6, r7\n add r10, r9, r7\n add r11, r10, r7\n add r12, r5, r7, lsl #1\n"
      POWERS(0, 1, 2, 3, 18, 19, "r5", "r11")
      POWERS(14, 15, 6, 7, 19, 18, "r9", "r12")
      "add r9, r5, r7\n add r12, r7\n"
      POWERS(4, 5, 16, 17, 20, 21, "r9", "r10")
      POWERS(10, 11, 8, 9, 21, 20, "r6", "r12")
      "add r5, r8\n sub r6, r6, r8\n"
      "adds r0, #8\n sub r1, lr, r0\n"
      "adds r4, #4\n"
      "cmp r2, r4, lsl #2\n"
      "bhs 1b\n"
      "vpop {s16-s24}\n"
      "pop {r4-r11, pc}");
}
/* clang-format on */

#endif
