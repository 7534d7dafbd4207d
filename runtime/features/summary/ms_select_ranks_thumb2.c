/* SPDX-License-Identifier: 0BSD */
#include "ms_sorting.h"

#if MS_THUMB2

/* Registers: r0 to r3 the runs' nth keys, r4 to r7 their addresses, r8 to r11 the runs' ends, r12 the bytes
 * of n keys, lr the bytes by which the rank exceeds 4 (n - 1) keys. ms_select_ranks.c has the algorithm. */

/* clang-format off */
#define PROBE(key, at, end)           \
  "cmp " at ", " end "\n"             \
  "ite lo\n"                          \
  "ldrlo " key ", [" at "]\n"         \
  "mvnhs " key ", #0x80000000\n"

#define DROP(key, at, end)            \
  "add " at ", r12\n"                 \
  PROBE(key, at, end)                 \
  "subs lr, r12\n"                    \
  "bgt 3b\n"

#define KEEP_UNLESS(condition, key)   \
  "cmp r12, " key "\n"                \
  "it " condition "\n"                \
  "mov" condition " r12, " key "\n"

/* Leaves the least or the greatest of r0 to r3 in r12. */
#define REDUCE(condition) \
  "mov r12, r0\n" KEEP_UNLESS(condition, "r1") KEEP_UNLESS(condition, "r2") KEEP_UNLESS(condition, "r3")

MS_NAKED void ms_select_ranks(__attribute__((unused)) const ms_four_runs_t *runs,
                              __attribute__((unused)) const int32_t *gaps, __attribute__((unused)) int32_t *out) {
  __asm__(
      "push {r4-r11, lr}\n"
      "ldm r0, {r4-r11}\n"
      "push {r1, r2}\n"
      "mov lr, r2\n"
      "ldr r0, [r8, #-4]\n"
      "ldr r1, [r9, #-4]\n"
      "ldr r2, [r10, #-4]\n"
      "ldr r3, [r11, #-4]\n"
      REDUCE("lt")
      "str r12, [lr, #4]\n"
      "ldr r0, [r4]\n"
      "ldr r1, [r5]\n"
      "ldr r2, [r6]\n"
      "ldr r3, [r7]\n"
      REDUCE("gt")
      "str r12, [lr], #8\n"
      /* The stack has the addresses of the next gap and of the next result. */
      "0:\n"
      "str lr, [sp, #4]\n"
      "ldr r12, [sp]\n"
      "ldr lr, [r12], #4\n"
      "str r12, [sp]\n"
      "lsls lr, #2\n"
      "bmi 8f\n"
      /* A short gap is crossed one key at a time, and r0 to r3 are ready for that. */
      "mov r12, #4\n"
      "cmp lr, #16\n"
      "ble 2f\n"
      /* n starts as the largest power of two up to 7 / 32 of the rank, and r0 is the offset of the nth
       * key. */
      "sub r1, lr, lr, lsr #3\n"
      "clz r1, r1\n"
      "mov r12, #0x20000000\n"
      "lsr r12, r1\n"
      "sub r0, r12, #4\n"
      "1:\n"
      "add r4, r0\n"
      "add r5, r0\n"
      "add r6, r0\n"
      "add r7, r0\n"
      "sub lr, lr, r0, lsl #2\n"
      PROBE("r0", "r4", "r8") PROBE("r1", "r5", "r9") PROBE("r2", "r6", "r10") PROBE("r3", "r7", "r11")
      "2:\n"
      "cmp lr, #0\n"
      "ble 7f\n"
      "3:\n"
      "cmp r0, r1\n"
      "bgt 4f\n"
      "cmp r0, r2\n"
      "bgt 5f\n"
      "cmp r0, r3\n"
      "bgt 6f\n"
      DROP("r0", "r4", "r8")
      "b 7f\n"
      "4:\n"
      "cmp r1, r2\n"
      "bgt 5f\n"
      "cmp r1, r3\n"
      "bgt 6f\n"
      DROP("r1", "r5", "r9")
      "b 7f\n"
      "5:\n"
      "cmp r2, r3\n"
      "bgt 6f\n"
      DROP("r2", "r6", "r10")
      "b 7f\n"
      "6:\n"
      DROP("r3", "r7", "r11")
      "7:\n"
      "lsr r12, #1\n"
      "cmp r12, #2\n"
      "it ne\n"
      "rsbne r0, r12, #0\n"
      "bne 1b\n"
      REDUCE("gt")
      "ldr lr, [sp, #4]\n"
      "str r12, [lr], #4\n"
      "b 0b\n"
      "8:\n"
      "pop {r0, r1, r4-r11, pc}");
}
/* clang-format on */

#endif
