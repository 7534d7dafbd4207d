/* SPDX-License-Identifier: 0BSD */
#include "ms_fixed_fft.h"

#if MS_DSP

/* Registers: r0 and r1 the sum, r2 the bins left, r3 the stride in bytes, r4 the powers and r5 the
 * weights. */

/* clang-format off */
#define TWO_BINS                                                               \
  "ldr r6, [r4]\n ldr r7, [r4, r3]\n ldrh lr, [r5, #2]\n ldrh r12, [r5], #4\n" \
  "add r4, r4, r3, lsl #1\n"                                                   \
  "umlal r0, r1, r6, r12\n umlal r0, r1, r7, lr\n"

MS_NAKED uint64_t ms_band_sum_fixed(__attribute__((unused)) const uint32_t *power,
                                    __attribute__((unused)) const uint16_t *weights,
                                    __attribute__((unused)) int32_t bins,
                                    __attribute__((unused)) int32_t stride) {
  __asm__(
      "push {r4-r7, lr}\n"
      "mov r4, r0\n mov r5, r1\n"
      "lsls r3, r3, #2\n"
      "movs r0, #0\n movs r1, #0\n"
      "lsrs r2, r2, #1\n"
      "bcc 1f\n"
      "ldr r6, [r4]\n ldrh r12, [r5], #2\n"
      "add r4, r3\n"
      "umull r0, r1, r6, r12\n"
      "beq 4f\n"
      "1:\n"
      "adds r2, #1\n"
      "lsrs r2, r2, #1\n"
      "bcc 3f\n"
      "2:\n"
      TWO_BINS
      "3:\n"
      TWO_BINS
      "subs r2, #1\n"
      "bne 2b\n"
      "4:\n"
      "pop {r4-r7, pc}");
}
/* clang-format on */

#endif
