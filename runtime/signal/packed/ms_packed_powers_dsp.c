/* SPDX-License-Identifier: 0BSD */
#include "ms_packed_fft.h"

#if MS_DSP

/* Registers: r0 the low bin, r1 the high bin, r2 the twiddle factors, r3 MS_PACKED_ROOT_HALF below its
 * negative, and lr the rounding constant. There is an odd number of pairs of bins, so the loop starts
 * halfway. */

/* clang-format off */
#define TWO_BINS                                                       \
  "ldr r4, [r0]\n ldr r5, [r1]\n ldr r6, [r2], #4\n"                   \
  "smlabb r7, r4, r3, lr\n smlabb r7, r5, r3, r7\n"                    \
  "smlatb r12, r4, r3, lr\n smlatt r12, r5, r3, r12\n"                 \
  "smuadx r8, r6, r5\n smlsdx r8, r6, r4, r8\n"                        \
  "smusd r5, r6, r5\n smuad r4, r6, r4\n subs r5, r4\n"                \
  "add r4, r7, r8\n add r6, r12, r5\n sub r7, r7, r8\n sub r5, r12, r5\n" \
  "pkhtb r4, r6, r4, asr #16\n pkhtb r5, r5, r7, asr #16\n"            \
  "smuad r4, r4, r4\n smuad r5, r5, r5\n"                              \
  "str r4, [r0], #4\n str r5, [r1], #-4\n"

MS_NAKED void ms_packed_powers(__attribute__((unused)) uint32_t *z, __attribute__((unused)) int32_t count,
                               __attribute__((unused)) const int32_t *twiddles) {
  __asm__(
      "push {r4-r8, lr}\n"
      "add r1, r0, r1, lsl #2\n"
      "movw r3, #23170\n movt r3, #65536 - 23170\n"
      "mov lr, #0x8000\n"
      "b 2f\n"
      "1:\n"
      TWO_BINS
      "2:\n"
      TWO_BINS
      "cmp r0, r1\n"
      "bls 1b\n"
      "pop {r4-r8, pc}");
}
/* clang-format on */

#endif
