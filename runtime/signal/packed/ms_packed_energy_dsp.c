/* SPDX-License-Identifier: 0BSD */
#include "ms_packed_fft.h"

#if MS_DSP

/* Registers: r0 and r1 the sum, r2 the samples, and r3 how many are left. */

/* clang-format off */
#define SQUARES(pair) "smlald r0, r1, " pair ", " pair "\n"
#define EIGHT_SAMPLES(a, b, c, d)                                                                      \
  "ldr r4, [r2, #" a "]\n ldr r5, [r2, #" b "]\n ldr r6, [r2, #" c "]\n ldr lr, [r2, #" d "]\n"        \
  SQUARES("r4") SQUARES("r5") SQUARES("r6") SQUARES("lr")

MS_NAKED uint64_t ms_packed_energy(__attribute__((unused)) const int16_t *x,
                                   __attribute__((unused)) int32_t length) {
  __asm__(
      "push {r4-r6, lr}\n"
      "mov r2, r0\n mov r3, r1\n"
      "movs r0, #0\n movs r1, #0\n"
      "subs r3, #16\n"
      "blo 2f\n"
      "1:\n"
      EIGHT_SAMPLES("0", "4", "8", "12") EIGHT_SAMPLES("16", "20", "24", "28")
      "adds r2, #32\n"
      "subs r3, #16\n"
      "bhs 1b\n"
      "2:\n"
      "adds r3, #16\n"
      "beq 4f\n"
      "3:\n"
      "ldr r4, [r2], #4\n"
      SQUARES("r4")
      "subs r3, #2\n"
      "bne 3b\n"
      "4:\n"
      "pop {r4-r6, pc}");
}
/* clang-format on */

#endif
