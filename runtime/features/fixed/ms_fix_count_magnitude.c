/* SPDX-License-Identifier: 0BSD */
#include "ms_fixed_math.h"

static uint32_t weighted(int32_t count, int32_t weight) { return (uint32_t)(ms_size(count) * weight) >> 9; }

void ms_fix_count_magnitude(const int16_t *x, int32_t length, int32_t channels, const float *scales,
                            const int32_t *axes, int32_t sensors, int32_t *scratch, int16_t *out) {
  for (; sensors > 0; --sensors, axes += 3, out += MS_FIXED_HEADER + length) {
    /* The axes may differ in scale, so each is weighed against the coarsest. */
    float coarsest = 0.0f;
    for (int32_t i = 0; i < 3; ++i) coarsest = scales[axes[i]] > coarsest ? scales[axes[i]] : coarsest;
    int32_t weights[3];
    for (int32_t i = 0; i < 3; ++i)
      weights[i] = (int32_t)(ms_ratio(scales[axes[i]], coarsest) * 32768.0f + 0.5f);
    const int16_t *row = x;
    for (int32_t t = 0; t < length; ++t, row += channels) {
      scratch[t] = 64 * ms_norm_fixed(weighted(row[axes[0]], weights[0]), weighted(row[axes[1]], weights[1]),
                                      weighted(row[axes[2]], weights[2]));
    }
    ms_fix_channel(scratch, length, coarsest * 0x1p-12f, out);
  }
}
