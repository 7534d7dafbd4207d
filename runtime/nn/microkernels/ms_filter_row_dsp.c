/* SPDX-License-Identifier: 0BSD */
#include "ms_steps.h"

#if MS_DSP

void ms_filter_row(const int8_t *x, int32_t pitch, int32_t taps, int32_t channels, const int8_t *weights,
                   const int32_t *requants, int8_t *out) {
  for (const int8_t *last = x + channels; x != last; x += 4, out += 4) {
    int32_t sums[4] = {0, 0, 0, 0}, at = 0;
    const int8_t *end = weights + 4 * taps;
    do {
      int32_t inputs, filters, even_inputs, even_filters;
      __asm__(
          "ldr %4, [%8, %9]\n"
          "ldr %5, [%10]\n"
          "sxtb16 %6, %4\n"
          "sxtb16 %7, %5\n"
          "sxtb16 %4, %4, ror #8\n"
          "sxtb16 %5, %5, ror #8\n"
          "smlabb %0, %6, %7, %0\n"
          "smlabb %1, %4, %5, %1\n"
          "smlatt %2, %6, %7, %2\n"
          "smlatt %3, %4, %5, %3"
          : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3]), "=&r"(inputs), "=&r"(filters),
            "=r"(even_inputs), "=r"(even_filters)
          : "r"(x), "r"(at), "r"(weights)
          : "memory");
      at += pitch;
    } while ((weights += 4) != end);
    ms_requantize_four(sums, requants, out);
    requants += 16;
  }
}

#endif
