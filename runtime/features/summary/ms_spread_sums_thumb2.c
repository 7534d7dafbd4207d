/* SPDX-License-Identifier: 0BSD */
#include "ms_summary.h"
#include "ms_thumb2.h"

#if MS_THUMB2_FPU

/* Registers: r0 the next value, r1 values left, r2 the bytes of a row, r3 what is wanted, r4 to r7
 * temporaries, r8 the counts, r9 the crossings, r10 the side of the last value, r11 the mean's address, r12
 * the output, lr channels left. s0 to s5 are the first sums, s6 a temporary, s7 the last value, s8 to s15 the
 * new values, s16 the mean, s17 the minimum, and s18 the bins in a unit. */

/* The one string of code is longer than C99 promises, but GCC and Clang take it. */
#pragma GCC diagnostic ignored "-Woverlength-strings"

/* clang-format off */
#define LOAD_FOUR(a, b, c, d)   \
  "adds r4, r0, r2\n"           \
  "adds r5, r4, r2\n"           \
  "adds r6, r5, r2\n"           \
  "vldr " a ", [r0]\n"          \
  "vldr " b ", [r4]\n"          \
  "vldr " c ", [r5]\n"          \
  "vldr " d ", [r6]\n"          \
  "adds r0, r6, r2\n"

/* A step gets the registers of the last value and of the new one, and those of their sides. A side
 * is the mean minus a value, whose sign bit is set if the value is above the mean. */
#define EIGHT(STEP)                                                                                   \
  STEP(7, 8, "r10", "r4")   STEP(8, 9, "r4", "r5")   STEP(9, 10, "r5", "r4")  STEP(10, 11, "r4", "r5") \
  STEP(11, 12, "r5", "r4")  STEP(12, 13, "r4", "r5") STEP(13, 14, "r5", "r4") STEP(14, 15, "r4", "r10")
#define ONE(STEP) STEP(7, 15, "r4", "r10")

#define COUNT(last, x, was, is)         \
  MS_VSUB(6, x, 17) MS_VMUL(6, 6, 18)   \
  "vcvt.s32.f32 s6, s6\n"               \
  "vmov r6, s6\n"                       \
  "ldrh r7, [r8, r6, lsl #1]\n"         \
  "adds r7, #1\n"                       \
  "strh r7, [r8, r6, lsl #1]\n"
#define CHANGE(last, x, was, is) MS_VSUB(6, x, last) MS_VABS(6, 6) MS_VADD(2, 2, 6)
#define SHORTFALL(last, x, was, is) MS_VSUB(x, 16, x)
#define CROSSING(last, x, was, is)      \
  "vmov " is ", s" #x "\n"              \
  "eors " was ", " is "\n"              \
  "add r9, r9, " was ", lsr #31\n"
#define DEVIATION(last, x, was, is) MS_VABS(6, x) MS_VADD(1, 1, 6)
#define CUBE(last, x, was, is) MS_VMUL(6, x, x) MS_VMUL(6, 6, 5) MS_VMUL(6, 6, x) MS_VSUB(3, 3, 6)
#define SQUARE(last, x, was, is) MS_VMUL(x, x, x) MS_VADD(0, 0, x)
#define FOURTH(last, x, was, is) MS_VMUL(x, x, x) MS_VADD(4, 4, x)
#define SCALED_FOURTH(last, x, was, is) MS_VMUL(6, x, x) MS_VMUL(6, 6, 5) MS_VMUL(6, 6, 6) MS_VADD(4, 4, 6)

/* The shift moves one bit of `wanted` into the sign. */
#define IF_WANTED(bit, steps)           \
  "lsls r6, r3, #31 - " #bit "\n"       \
  "bpl 9f\n"                            \
  steps                                 \
  "9:\n"

/* The mask has the bits of the rare sums, and `rare` is the label of their code. */
#define ADD_VALUES(EACH, rare)          \
  IF_WANTED(12, EACH(COUNT))            \
  IF_WANTED(8, EACH(CHANGE))            \
  "vmov.f32 s7, s15\n"                  \
  EACH(SHORTFALL)                       \
  IF_WANTED(9, EACH(CROSSING))          \
  "tst r3, #0x2480\n"                   \
  "bne " rare "f\n"                     \
  rare "0:\n"                           \
  EACH(SQUARE)                          \
  IF_WANTED(14, EACH(FOURTH))

/* These sums are wanted less often, so their code lies out of the way. */
#define ADD_RARE_SUMS(EACH, rare)       \
  rare ":\n"                            \
  IF_WANTED(7, EACH(DEVIATION))         \
  IF_WANTED(10, EACH(CUBE))             \
  IF_WANTED(13, EACH(SCALED_FOURTH))    \
  "b " rare "0b\n"

MS_NAKED void ms_spread_sums(__attribute__((unused)) const float *x, __attribute__((unused)) int32_t length,
                             __attribute__((unused)) int32_t channels, __attribute__((unused)) int32_t wanted,
                             __attribute__((unused)) const float *known,
                             __attribute__((unused)) uint16_t *counts, __attribute__((unused)) float *out) {
  __asm__(
      "push {r4-r11, lr}\n"
      "ldr r11, [sp, #36]\n"
      "ldr r8, [sp, #40]\n"
      "ldr r12, [sp, #44]\n"
      "vpush {s16-s19}\n"
      "mov lr, r2\n"
      "lsls r2, #2\n"
      "vmov.f32 s19, #16.0\n"
      "1:\n"
      "push {r0, r1}\n"
      "movs r4, #0\n"
      "mov r9, r4\n"
      "vmov s0, s1, r4, r4\n"
      "vmov s2, s3, r4, r4\n"
      "vmov s4, s5, r4, r4\n"
      "vmov s17, s18, r4, r4\n"
      "vldr s7, [r0]\n"
      "vldr s16, [r11]\n"
      MS_VSUB(6, 16, 7)
      "vmov r10, s6\n"
      "tst r3, #0x1C00\n" /* MS_NEEDS_EXTREMES */
      "beq 2f\n"
      "add r4, r11, r2\n"
      "adds r5, r4, r2\n"
      "vldr s17, [r4]\n"
      "vldr s6, [r5]\n"
      MS_VSUB(6, 6, 17)
      /* For the entropy, the zeros in s0 to s5 empty the counts. */
      "lsls r6, r3, #31 - 12\n"
      "bpl 9f\n"
      "add r4, r8, #24\n"
      "vstm r8, {s0-s5}\n"
      "vstm r4, {s0-s2}\n"
      "9:\n"
      /* Bit 13 of r3 stands for the kurtosis where the squares need scaling, and bit 14 where they do not. */
      "bic r3, #0x6000\n"
      "and r5, r3, #0x800\n"
      "vmov r4, s6\n"
      "cmp r4, #0x02800000\n" /* 2^-122 */
      "blt 2f\n"
      "vdiv.f32 s18, s19, s6\n"
      "sub r6, r4, #0x35800000\n" /* 2^-20 */
      "cmp r6, #0x14000000\n"     /* That is 40 octaves. */
      "bhs 10f\n"
      "vmov.f32 s5, #1.0\n"
      "orr r3, r3, r5, lsl #3\n"
      "2:\n"
      "subs r1, #8\n"
      "blt 4f\n"
      "3:\n"
      LOAD_FOUR("s8", "s9", "s10", "s11")
      LOAD_FOUR("s12", "s13", "s14", "s15")
      ADD_VALUES(EIGHT, "7")
      "subs r1, #8\n"
      "bge 3b\n"
      "4:\n"
      "adds r1, #8\n"
      "bne 6f\n"
      "5:\n"
      "vmov s6, r9\n"
      "vcvt.f32.s32 s6, s6\n"
      "vstm r12!, {s0-s6}\n"
      "pop {r0, r1}\n"
      "adds r0, #4\n"
      "add r11, #4\n"
      "add r8, #36\n"
      "subs lr, #1\n"
      "bne 1b\n"
      "vpop {s16-s19}\n"
      "pop {r4-r11, pc}\n"

      "6:\n"
      "vldr s15, [r0]\n"
      "add r0, r2\n"
      "mov r4, r10\n"
      ADD_VALUES(ONE, "8")
      "subs r1, #1\n"
      "bne 6b\n"
      "b 5b\n"

      "10:\n"
      "cmp r4, #0x22000000\n" /* 2^-59 */
      "blt 2b\n"
      MS_VMUL(5, 18, 18)
      "orr r3, r3, r5, lsl #2\n"
      "b 2b\n"
      ADD_RARE_SUMS(EIGHT, "7")
      ADD_RARE_SUMS(ONE, "8"));
}
/* clang-format on */

#endif
