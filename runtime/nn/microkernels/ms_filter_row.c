/* SPDX-License-Identifier: 0BSD */
#include "ms_steps.h"

#if !MS_DSP

void ms_filter_row(const int8_t *x, int32_t pitch, int32_t taps, int32_t channels, const int8_t *weights,
                   const int32_t *requants, int8_t *out) {
  for (const int8_t *last = x + channels; x != last; x += 4, out += 4) {
    int32_t sums[4] = {0, 0, 0, 0}, at = 0;
    const int8_t *end = weights + 4 * taps;
    do {
      sums[0] += x[at] * weights[0];
      sums[1] += x[at + 1] * weights[1];
      sums[2] += x[at + 2] * weights[2];
      sums[3] += x[at + 3] * weights[3];
      at += pitch;
    } while ((weights += 4) != end);
    ms_requantize_four(sums, requants, out);
    requants += 16;
  }
}

#endif
