/* SPDX-License-Identifier: 0BSD */
#include "ms_fixed_fft.h"

#if MS_M0

/* Registers: r0 the powers, r1 the weights, r2 their end, r4 the wrapped sum of whole powers, and r5 that of
 * their upper halves. */

/* clang-format off */
#define BIN(power, weight)                          \
  "ldr r6, [r0, #" power "]\n"                      \
  "ldrh r7, [r1, #" weight "]\n"                    \
  "lsrs r3, r6, #16\n"                              \
  "muls r6, r7, r6\n adds r4, r6\n"                 \
  "muls r3, r7, r3\n adds r5, r3\n"

MS_NAKED void ms_band_sum_fixed(__attribute__((unused)) const uint32_t *power,
                                __attribute__((unused)) const uint16_t *weights,
                                __attribute__((unused)) int32_t bins, __attribute__((unused)) uint32_t sums[2]) {
  __asm__(
      ".syntax unified\n"
      "push {r4-r7}\n"
      "mov r12, r3\n"
      "movs r4, #0\n movs r5, #0\n"
      "lsls r3, r2, #31\n"
      "add r2, r2\n add r2, r1\n"
      /* An odd number of bins enters the loop halfway. */
      "beq 1f\n"
      "subs r0, #8\n subs r1, #2\n"
      "b 2f\n"
      "1:\n"
      BIN("0", "0")
      "2:\n"
      BIN("8", "2")
      "adds r0, #16\n adds r1, #4\n"
      "cmp r1, r2\n"
      "bne 1b\n"
      "lsls r3, r5, #16\n subs r4, r3\n"
      "mov r3, r12\n"
      "stm r3!, {r4, r5}\n"
      "pop {r4-r7}\n"
      "bx lr");
}
/* clang-format on */

#endif
