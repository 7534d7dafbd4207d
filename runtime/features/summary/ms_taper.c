/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_summary.h"
#include "ms_thumb2.h"

#if !MS_THUMB2_FPU

void ms_taper(const float *x, int32_t length, int32_t channels, const float *mean, const float *taper,
              float *out) {
  const float level = *mean, *late = x + (length - 1) * channels;
  float *back = out + length;
  *out = 0.0f;
  /* Rows t and length - t have the same weight. If they are the same row, it is written twice. */
  for (const float *end = taper + (length >> 1); taper != end; late -= channels) {
    x += channels;
    const float weight = *taper++, first = *x, second = *late;
    *++out = (first - level) * weight;
    *--back = (second - level) * weight;
  }
}

#endif
