/* SPDX-License-Identifier: 0BSD */
#include "ms_int8.h"
#include "ms_random_kernels.h"

static inline int32_t weighted_sum(const int16_t *row, const int32_t *terms, const int32_t *end) {
  int32_t sum = 0;
  for (; terms != end; ++terms) sum += (*terms >> 8) * row[*terms & 255];
  return sum;
}

void ms_mix_channels(const int16_t *x, int32_t length, int32_t channels, const int32_t *mix, int16_t *out) {
  const int32_t shift = mix[MS_MIX_SHIFT], offset = mix[MS_MIX_OFFSET], differences = mix[MS_MIX_DIFFERENCES];
  const int32_t *terms = mix + MS_MIX_TERMS, *end = terms + MS_MIX_CHANNELS;
  while (end != terms && end[-1] == 0) --end;
  int32_t before = differences ? weighted_sum(x, terms, end) : 0;
  for (int32_t t = 0; t < length; ++t, x += channels) {
    const int32_t sum = weighted_sum(x, terms, end);
    out[t] = (int16_t)ms_clamped(((sum - before) >> shift) - offset, -MS_MIX_LIMIT, MS_MIX_LIMIT);
    if (differences) before = sum;
  }
}
