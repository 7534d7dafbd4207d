/* SPDX-License-Identifier: 0BSD */
#include "ms_sorting.h"

#if MS_THUMB2

/* Registers: r0 the pair of runs, r1 groups left, r2 the width, r3 the output, r4 and r5 the runs' first
 * keys, r6 and r7 the addresses of their next, r12 the bytes of a run, lr the end of the output. */

/* Each of a group's 8 places has code for taking from either run, and a branch changes sides. Labels 10 to 17
 * take from the first run, and 20 to 27 from the second. */
/* clang-format off */
#define TAKE(label, place, key, next) \
  label #place ":\n"                  \
  "str " key ", [r3, #4 * " #place "]\n" \
  "ldm " next "!, {" key "}\n"

#define FIRST(place, after) TAKE("1", place, "r4", "r6") "cmp r4, r5\n" "bgt 2" #after "f\n"
#define SECOND(place, after) TAKE("2", place, "r5", "r7") "cmp r4, r5\n" "ble 1" #after "b\n"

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
      "ldm r6!, {r4}\n"
      "ldm r7!, {r5}\n"
      "lsl lr, r2, #1\n"
      "subs r1, r1, lr\n"
      "it lt\n"
      "addlt lr, r1\n"
      "add lr, r3, lr, lsl #5\n"
      "2:\n"
      "cmp r4, r5\n"
      "bgt 20f\n"
      FIRST(0, 1) FIRST(1, 2) FIRST(2, 3) FIRST(3, 4) FIRST(4, 5) FIRST(5, 6) FIRST(6, 7)
      TAKE("1", 7, "r4", "r6")
      "adds r3, #32\n"
      "cmp r3, lr\n"
      "bne 2b\n"
      "b 3f\n"
      SECOND(0, 1) SECOND(1, 2) SECOND(2, 3) SECOND(3, 4) SECOND(4, 5) SECOND(5, 6) SECOND(6, 7)
      TAKE("2", 7, "r5", "r7")
      "adds r3, #32\n"
      "cmp r3, lr\n"
      "bne 2b\n"
      "3:\n"
      "mvn r4, #0x80000000\n"
      "str r4, [r3]\n"
      "add r0, r0, r12, lsl #1\n"
      "cmp r1, #0\n"
      "bgt 1b\n"
      "pop {r4-r7, pc}");
}
/* clang-format on */

#endif
