/* SPDX-License-Identifier: 0BSD */
#include "ms_random_kernels.h"

static inline int16_t third_of_three(const int16_t *x, int32_t step) {
  return (int16_t)((int16_t)(x[0] + x[step] + x[2 * step]) * 21845 >> 16);
}

/* Three values at a time fit in 16 bits, which suits vector instructions. */
void ms_tap_thirds(const int16_t *x, int32_t count, int32_t dilation, int16_t *out) {
  for (int32_t t = 0; t < count; ++t) out[t] = third_of_three(x + t, dilation);
  /* The second and third threes are the first three of later places, while there are any. */
  int32_t t = 0;
  for (; t < count - 6 * dilation; ++t)
    out[t] = (int16_t)(out[t] + out[t + 3 * dilation] + out[t + 6 * dilation]);
  for (x += 3 * dilation; t < count; ++t)
    out[t] =
        (int16_t)(out[t] + third_of_three(x + t, dilation) + third_of_three(x + t + 3 * dilation, dilation));
}
