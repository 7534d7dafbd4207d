/* SPDX-License-Identifier: 0BSD */
#include "ms_fixed_fft.h"

#if MS_M0

/* Registers: r0 the low bin, r1 the high bin, r2 the twiddle factors, r8 and r9 the rounding constants of the
 * real and imaginary parts, and r12 and lr the even samples' transform. */

/* clang-format off */
#define POWER(re, im)                                           \
  "asrs " re ", " re ", #15\n muls " re ", " re ", " re "\n"    \
  "asrs " im ", " im ", #15\n muls " im ", " im ", " im "\n"    \
  "adds " re ", " im "\n"

MS_NAKED void ms_fft_powers_fixed(__attribute__((unused)) uint32_t *z, __attribute__((unused)) int32_t size,
                                  __attribute__((unused)) const int32_t *twiddles) {
  __asm__(
      ".syntax unified\n"
      "push {r4-r7, lr}\n"
      "mov r4, r8\n mov r5, r9\n"
      "push {r4, r5}\n"
      "movs r4, #7\n lsls r4, r4, #11\n mov r8, r4\n"
      "movs r4, #1\n lsls r4, r4, #14\n mov r9, r4\n"
      "lsls r1, r1, #2\n adds r1, r0\n"
      "1:\n"
      "ldr r3, [r0]\n ldr r4, [r0, #4]\n"
      "ldm r1!, {r5, r6}\n"
      "asrs r3, r3, #1\n asrs r4, r4, #1\n asrs r5, r5, #1\n asrs r6, r6, #1\n"
      "adds r7, r3, r5\n add r7, r8\n mov r12, r7\n"
      "subs r7, r4, r6\n add r7, r9\n mov lr, r7\n"
      "adds r4, r6\n asrs r4, r4, #12\n"
      "subs r5, r3\n asrs r5, r5, #12\n"
      "ldm r2!, {r3}\n"
      "sxth r6, r3\n muls r6, r4, r6\n"
      "asrs r7, r3, #16\n muls r4, r7, r4\n"
      "muls r7, r5, r7\n adds r6, r7\n"
      "sxth r3, r3\n muls r5, r3, r5\n subs r5, r4\n"
      "mov r3, r12\n subs r3, r6\n add r6, r12\n"
      "mov r4, lr\n subs r4, r5\n add r5, lr\n"
      POWER("r6", "r5") POWER("r3", "r4")
      "stm r0!, {r6, r7}\n"
      "subs r1, #16\n"
      "str r3, [r1, #8]\n"
      "cmp r0, r1\n"
      "bls 1b\n"
      "pop {r4, r5}\n"
      "mov r8, r4\n mov r9, r5\n"
      "pop {r4-r7, pc}");
}
/* clang-format on */

#endif
