/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"
#include "ms_rules.h"

void ms_ticks(const float *seconds, float period, float *out) {
  const float results = ms_lesser(ms_greater(*seconds / period, 1.0f), (float)MS_MOST_TICKS);
  *out = (float)(int32_t)(results + 0.5f);
}
