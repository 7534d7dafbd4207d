/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_features.h"

void ms_from_counts(const int16_t *x, int32_t length, int32_t channels, const float *scales, float *out) {
  /* A channel at a time, its scale stays in a register. */
  for (int32_t c = 0; c < channels; ++c) {
    const float scale = scales[c];
    int32_t at = c;
    for (const int32_t end = c + (length & ~3) * channels; at != end; at += 4 * channels) {
      const int32_t first = x[at], second = x[at + channels], third = x[at + 2 * channels],
                    fourth = x[at + 3 * channels];
      out[at] = (float)first * scale;
      out[at + channels] = (float)second * scale;
      out[at + 2 * channels] = (float)third * scale;
      out[at + 3 * channels] = (float)fourth * scale;
    }
    for (; at < length * channels; at += channels) out[at] = (float)x[at] * scale;
  }
}
