/* SPDX-License-Identifier: 0BSD */
#include "ms_fixed_math.h"

#define BINS 16
#define LOG2_BINS 4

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
    for (int32_t bin = 0; bin < BINS; ++bin) {
      if (counts[bin] != 0) sum += counts[bin] * (log_length - ms_log2_fixed((float)counts[bin]));
    }
    out[c] = (float)sum * share;
  }
}
