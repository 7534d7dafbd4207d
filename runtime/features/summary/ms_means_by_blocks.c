/* SPDX-License-Identifier: 0BSD */
#include "ms_channel.h"

#include "ms_summary.h"

static inline float sum_of(ms_four_t v) { return (v.a + v.b) + (v.c + v.d); }

/* As in ms_channel_mean, the total is of offsets from the first value, but they are taken for eight values at
 * once. Adding in pairs is exact for a constant channel. */
void ms_means_by_blocks(const float *x, int32_t length, int32_t channels, float *out) {
  const float share = 1.0f / (float)length;
  for (const float *end = x + channels; x != end; ++x) {
    const float first = *x, eight_firsts = 8.0f * first;
    float total = 0.0f;
    int32_t at = 0;
    for (; at != (length & ~7) * channels; at += 8 * channels) {
      const float early = sum_of(ms_four_from(x + at, channels));
      total += early + sum_of(ms_four_from(x + at + 4 * channels, channels)) - eight_firsts;
    }
    for (; at != length * channels; at += channels) total += x[at] - first;
    *out++ = first + total * share;
  }
}
