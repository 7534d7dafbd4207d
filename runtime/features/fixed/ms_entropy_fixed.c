/* SPDX-License-Identifier: 0BSD */
#include "ms_fixed_math.h"

#define BINS 16
#define LOG2_BINS 4

/* Most bins have a small count, so its ms_log2_fixed comes from a table. */
static int32_t log2_of(int32_t count) {
  static const int32_t small[32] = {0,      0,      32768,  51936,  65536,  76086,  84704,  91992,
                                    98304,  103872, 108854, 113359, 117472, 121257, 124760, 128022,
                                    131072, 133938, 136640, 139197, 141622, 143928, 146127, 148228,
                                    150240, 152170, 154025, 155809, 157528, 159187, 160790, 162339};
  if (count < 32) return small[count];
  return ms_log2_fixed((float)count);
}

void ms_entropy_fixed(const int16_t *x, int32_t length, int32_t channels, float *out) {
  const int32_t log_length = ms_log2_fixed((float)length);
  const float share = 1.0f / (float)(length * LOG2_BINS * 32768);
  for (int32_t c = 0; c < channels; ++c, x += MS_FIXED_HEADER + length) {
    const int16_t *samples = x + MS_FIXED_HEADER;
    const int32_t least = x[MS_FIXED_LEAST];
    const uint32_t span = (uint32_t)(x[MS_FIXED_MOST] - least);
    /* The reciprocal is rounded up, so that a sample on an edge falls in the bin above it. */
    const uint32_t reciprocal = span == 0 ? 0 : (1u << 31) / span + 1;
    uint16_t counts[2 * BINS] = {0};
    for (int32_t t = 0; t < length; ++t) ++counts[(uint32_t)(samples[t] - least) * reciprocal >> 27];
    counts[BINS - 1] = (uint16_t)(counts[BINS - 1] + counts[BINS]);
    int32_t sum = 0;
    for (int32_t bin = 0; bin < BINS; ++bin) sum += counts[bin] * (log_length - log2_of(counts[bin]));
    out[c] = (float)sum * share;
  }
}
