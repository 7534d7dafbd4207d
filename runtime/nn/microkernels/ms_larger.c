/* SPDX-License-Identifier: 0BSD */
#include "ms_steps.h"

#if !MS_DSP

void ms_larger(const int8_t *a, const int8_t *b, int32_t count, int8_t *out) {
  for (int32_t i = 0; i < count; ++i) out[i] = a[i] > b[i] ? a[i] : b[i];
}

#endif
