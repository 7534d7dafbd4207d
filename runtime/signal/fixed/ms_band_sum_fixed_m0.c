/* SPDX-License-Identifier: 0BSD */
#include "ms_fixed_fft.h"

#if MS_M0

/* Registers: r0 the powers, r1 the weights and r12 their end, r3 the stride in bytes, r4 the wrapped sum of
 * whole powers, and r5 the sum of their upper halves. */

/* clang-format off */
#define BIN(weight)                                 \
  "ldr r6, [r0]\n"                                  \
  "adds r0, r3\n"                                   \
  "ldrh r7, [r1, #" weight "]\n"                    \
  "lsrs r2, r6, #16\n"                              \
  "muls r6, r7, r6\n adds r4, r6\n"                 \
  "muls r2, r7, r2\n adds r5, r2\n"

MS_NAKED uint64_t ms_band_sum_fixed(__attribute__((unused)) const uint32_t *power,
                                    __attribute__((unused)) const uint16_t *weights,
                                    __attribute__((unused)) int32_t bins,
                                    __attribute__((unused)) int32_t stride) {
  __asm__(
      ".syntax unified\n"
      "push {r4-r7, lr}\n"
      "movs r4, #0\n movs r5, #0\n"
      "lsls r3, r3, #2\n"
      "lsls r6, r2, #1\n adds r6, r1\n mov r12, r6\n"
      /* An odd number of bins enters the loop halfway. */
      "lsls r2, r2, #31\n"
      "beq 1f\n"
      "subs r1, #2\n"
      "b 2f\n"
      "1:\n"
      BIN("0")
      "2:\n"
      BIN("2")
      "adds r1, #4\n"
      "cmp r1, r12\n"
      "bne 1b\n"
      "lsls r1, r5, #16\n subs r1, r4, r1\n lsrs r1, r1, #16\n adds r1, r5\n lsrs r1, r1, #16\n"
      "movs r0, r4\n"
      "pop {r4-r7, pc}");
}
/* clang-format on */

#endif
