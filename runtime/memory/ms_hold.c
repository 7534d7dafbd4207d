/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_memory.h"

/* `last` has each reading's bits inverted, so that zero stands for a NaN. */
void ms_hold(const float *x, int32_t length, int32_t channels, int32_t *last, float *out) {
  const int32_t count = length * channels;
  for (int32_t c = 0; c < channels; ++c) {
    uint32_t held = ~(uint32_t)last[c];
    for (int32_t i = c; i < count; i += channels) {
      if (ms_bits(x[i]) << 1 <= 0xFF000000u) held = ms_bits(x[i]);
      out[i] = ms_from_bits(held);
    }
    last[c] = (int32_t)~held;
  }
}
