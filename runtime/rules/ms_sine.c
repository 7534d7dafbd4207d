/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"

#include "ms_rules.h"

void ms_sine(const float *x, int32_t count, int32_t quarters, float *out) {
  for (int32_t i = 0; i < count; ++i) {
    const float angle = ms_abs(x[i]) <= 1e5f ? x[i] : 0.0f;
    const int32_t nearest = (int32_t)(angle * 0.636619772f + (angle < 0.0f ? -0.5f : 0.5f));
    /* Pi / 2 is split into three parts, of which the first two give exact products. */
    const float k = (float)nearest, r = angle - k * 0x1.92p0f - k * 0x1.fap-12f - k * 1.26759080e-6f;
    const float s = r * r;
    const uint32_t quarter = (uint32_t)(nearest + quarters);
    const float value =
        quarter & 1u ? 1.0f + s * (-1.0f / 2 + s * (1.0f / 24 + s * (-1.0f / 720 + s * (1.0f / 40320))))
                     : r + r * s * (-1.0f / 6 + s * (1.0f / 120 + s * (-1.0f / 5040 + s * (1.0f / 362880))));
    out[i] = quarter & 2u ? -value : value;
  }
}
