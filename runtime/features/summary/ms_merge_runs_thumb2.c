/* SPDX-License-Identifier: 0BSD */
#include "ms_sorting.h"

#if MS_THUMB2

/* Registers: r0 the pair of runs, r1 groups left, r2 the width, r3 the output, r4 and r5 the runs' first
 * keys, r6 and r7 their addresses, r12 the bytes of a run, lr the end of the output. */

/* clang-format off */
#define TAKE                  \
  "cmp r4, r5\n"              \
  "itete le\n"                \
  "strle r4, [r3], #4\n"      \
  "strgt r5, [r3], #4\n"      \
  "ldrle r4, [r6, #4]!\n"     \
  "ldrgt r5, [r7, #4]!\n"

MS_NAKED void ms_merge_runs(__attribute__((unused)) int32_t *runs, __attribute__((unused)) int32_t groups,
                            __attribute__((unused)) int32_t width) {
  __asm__(
      "push {r4-r7, lr}\n"
      "movs r3, #36\n"
      "mul r12, r2, r3\n"
      "1:\n"
      "mov r6, r0\n"
      "cmp r1, r2\n"
      "ite gt\n"
      "addgt r7, r0, r12\n"
      "addle r7, r0, r1, lsl #5\n"
      "sub r3, r0, r12\n"
      "ldr r4, [r6]\n"
      "ldr r5, [r7]\n"
      "lsl lr, r2, #1\n"
      "subs r1, r1, lr\n"
      "it lt\n"
      "addlt lr, r1\n"
      "add lr, r3, lr, lsl #5\n"
      "2:\n"
      TAKE TAKE TAKE TAKE
      "cmp r3, lr\n"
      "bne 2b\n"
      "mvn r4, #0x80000000\n"
      "str r4, [r3]\n"
      "add r0, r0, r12, lsl #1\n"
      "cmp r1, #0\n"
      "bgt 1b\n"
      "pop {r4-r7, pc}");
}
/* clang-format on */

#endif
