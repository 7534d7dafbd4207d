/* SPDX-License-Identifier: 0BSD */
/* This does the operations of ms_periodogram.c in the same order. It is shorter than the compiler's code, so
 * that it fits in a flash cache of 1 KiB beside its callers. */
#include "ms_summary.h"
#include "ms_thumb2.h"

#if MS_THUMB2_FPU

/* The one string of code is longer than C99 promises, but GCC and Clang take it. */
#pragma GCC diagnostic ignored "-Woverlength-strings"

/* clang-format off */
#define ADD MS_VADD
#define SUB MS_VSUB
#define MUL MS_VMUL

/* Leaves bins 0, 2, 1 and 3 in a, b, c and d. The real part of c comes in `in`. It overwrites s8 and s9. */
#define TRANSFORM_FOUR(ar, ai, br, bi, cr, ci, dr, di, in)            \
  SUB(8, ar, in)  SUB(9, ai, ci)  ADD(ar, ar, in) ADD(ai, ai, ci)     \
  SUB(cr, bi, di) SUB(ci, br, dr) ADD(dr, br, dr) ADD(di, bi, di)     \
  SUB(br, ar, dr) SUB(bi, ai, di) ADD(ar, ar, dr) ADD(ai, ai, di)     \
  SUB(dr, 8, cr)  ADD(di, 9, ci)  ADD(cr, 8, cr)  SUB(ci, 9, ci)

/* It overwrites s8 and s9. */
#define TURN_BACK(re, im, cosine, sine)                               \
  MUL(8, sine, im) MUL(9, sine, re) MUL(re, cosine, re) MUL(im, cosine, im) ADD(re, re, 8) SUB(im, im, 9)

#define NORM(re, im) MUL(re, re, re) MUL(im, im, im) ADD(re, re, im)

/* Powers are not negative, so they compare as integers do. */
#define KEEP_PEAK(power)  \
  "cmp r1, " power "\n"   \
  "it lo\n"               \
  "movlo r1, " power "\n"

/* Loads the values of bins k and size / 2 - k into s0 to s3, and the twiddle factor into s14 and s15. */
#define NEXT_PAIR             \
  "subs r7, r6, r5\n"         \
  "add r9, r10\n"             \
  "rbit r5, r9\n"             \
  "add r12, r0, r5\n"         \
  "vldr s0, [r12]\n"          \
  "vldr s1, [r12, #4]\n"      \
  "vldr s2, [r7, #-8]\n"      \
  "vldr s3, [r7, #-4]\n"      \
  "vldm r2!, {s14}\n"         \
  "vldmdb r8!, {s15}\n"

MS_NAKED void ms_periodogram(__attribute__((unused)) float *z, __attribute__((unused)) int32_t size,
                             __attribute__((unused)) const float *cosines, __attribute__((unused)) int32_t step,
                             __attribute__((unused)) float *out) {
  __asm__(
      "push {r3-r11, lr}\n"
      "vpush {s16-s19}\n"
      /* r4 is the bytes of a span, r5 of a step in the table, and r6 the end of z. */
      "mov r4, r1\n"
      "movs r5, #8\n"
      "add r6, r0, r1, lsl #2\n"
      "vmov.f32 s16, #1.0\n"
      "1:\n"
      "cmp r4, #16\n"
      "ble 4f\n"
      /* r7 and r8 walk along the cosines and the sines, and r9 along the first span. */
      "mov r7, r2\n"
      "add r8, r2, r1\n"
      "mov r9, r0\n"
      "2:\n"
      "vldr s14, [r7]\n"
      "vldr s15, [r8]\n"
      "add r7, r5\n"
      "sub r8, r5\n"
      ADD(8, 14, 14)
      MUL(12, 8, 14) SUB(12, 12, 16) MUL(13, 8, 15)
      MUL(10, 8, 12) SUB(10, 10, 14) MUL(11, 8, 13) SUB(11, 11, 15)
      "mov r3, r9\n"
      "3:\n"
      "add r10, r3, r4\n"
      "add r11, r10, r4\n"
      "add r12, r11, r4\n"
      "vldr s0, [r3]\n"
      "vldr s1, [r3, #4]\n"
      "vldr s2, [r10]\n"
      "vldr s3, [r10, #4]\n"
      "vldr s4, [r11]\n"
      "vldr s5, [r11, #4]\n"
      "vldr s6, [r12]\n"
      "vldr s7, [r12, #4]\n"
      TRANSFORM_FOUR(0, 1, 2, 3, 4, 5, 6, 7, 4)
      TURN_BACK(2, 3, 12, 13) TURN_BACK(4, 5, 14, 15) TURN_BACK(6, 7, 10, 11)
      "vstm r3, {s0, s1}\n"
      "vstm r10, {s2, s3}\n"
      "vstm r11, {s4, s5}\n"
      "vstm r12, {s6, s7}\n"
      "add r3, r12, r4\n"
      "cmp r3, r6\n"
      "blo 3b\n"
      "add r9, #8\n"
      "cmp r8, r2\n"
      "bne 2b\n"
      "lsrs r4, #2\n"
      "lsls r5, #2\n"
      "b 1b\n"

      "4:\n"
      "mov r3, r0\n"
      "bne 9f\n"
      /* s19 is the root of one half. */
      "movw r4, #0x04F3\n"
      "movt r4, #0x3F35\n"
      "vmov s19, r4\n"
      "5:\n"
      "vldm r3, {s2-s17}\n"
      ADD(0, 2, 10) ADD(1, 3, 11) SUB(10, 2, 10) SUB(11, 3, 11)
      ADD(2, 4, 12) ADD(3, 5, 13) SUB(4, 4, 12) SUB(5, 5, 13)
      ADD(12, 4, 5) SUB(13, 5, 4) MUL(12, 12, 19) MUL(13, 13, 19)
      ADD(4, 6, 14) ADD(5, 7, 15) SUB(18, 7, 15) SUB(15, 14, 6)
      ADD(6, 8, 16) ADD(7, 9, 17) SUB(8, 16, 8) SUB(9, 17, 9)
      SUB(16, 8, 9) ADD(17, 8, 9) MUL(16, 16, 19) MUL(17, 17, 19)
      TRANSFORM_FOUR(0, 1, 2, 3, 4, 5, 6, 7, 4)
      TRANSFORM_FOUR(10, 11, 12, 13, 14, 15, 16, 17, 18)
      "vstm r3!, {s0-s7}\n"
      "vstm r3!, {s10-s17}\n"
      "cmp r3, r6\n"
      "bne 5b\n"

      /* r2 and r8 walk along the cosines and the sines. r5 is the offset of bin k in z, r9 that with its bits
       * reversed, and r10 the step of r9. */
      "6:\n"
      "vpop {s16-s19}\n"
      "pop {r7}\n"
      "ldr r3, [sp, #36]\n"
      "add r8, r2, r1\n"
      "adds r2, #4\n"
      "lsls r1, #1\n"
      "rbit r10, r1\n"
      "movs r5, #0\n"
      "mov r9, r5\n"
      "vldm r0, {s2, s3}\n"
      ADD(0, 2, 3) SUB(1, 2, 3) MUL(0, 0, 0) MUL(1, 1, 1)
      "cmp r7, #0\n"
      "bne 10f\n"
      /* r1 is half of the peak so far. */
      "vmov r1, r7, s0, s1\n"
      KEEP_PEAK("r7")
      "7:\n"
      NEXT_PAIR
      MUL(4, 0, 3) MUL(5, 1, 2) ADD(4, 4, 5) NORM(0, 1) NORM(2, 3)
      ADD(4, 4, 4) MUL(4, 4, 14) SUB(5, 2, 0) MUL(5, 5, 15) ADD(4, 4, 5)
      MS_VABS(4, 4)
      ADD(0, 0, 2) ADD(0, 0, 4)
      "vmov r7, s0\n"
      KEEP_PEAK("r7")
      "cmp r5, #8\n"
      "bne 7b\n"
      "vmov s0, r1\n"
      ADD(0, 0, 0)
      "vstr s0, [r3]\n"
      "pop {r4-r11, pc}\n"

      /* r3 and r4 are the places of the two bins in the output, and r1 its step. */
      "10:\n"
      "mla r4, r1, r7, r3\n"
      "lsls r1, r7, #2\n"
      ADD(0, 0, 0) ADD(1, 1, 1)
      "vstr s0, [r3]\n"
      "vstr s1, [r4]\n"
      "8:\n"
      NEXT_PAIR
      ADD(4, 0, 2) SUB(5, 1, 3) ADD(6, 1, 3) SUB(7, 2, 0)
      TURN_BACK(6, 7, 14, 15)
      ADD(0, 4, 6) ADD(2, 5, 7) SUB(1, 4, 6) SUB(3, 5, 7)
      NORM(0, 2) NORM(1, 3)
      "add r3, r1\n"
      "subs r4, r1\n"
      "vstr s0, [r3]\n"
      "vstr s1, [r4]\n"
      "cmp r5, #8\n"
      "bne 8b\n"
      "pop {r4-r11, pc}\n"

      "9:\n"
      "vldm r3, {s0-s7}\n"
      TRANSFORM_FOUR(0, 1, 2, 3, 4, 5, 6, 7, 4)
      "vstm r3!, {s0-s7}\n"
      "cmp r3, r6\n"
      "bne 9b\n"
      "b 6b");
}
/* clang-format on */

#endif
