/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"
#include "ms_rules.h"

void ms_smoothing_share(const float *seconds, float period, float *out) {
  const float x = period / ms_greater(*seconds, period / 64.0f);
  /* For a long time, 1 - exp(-x) would lose its digits, so the series takes its place. */
  const float series = x * (1.0f - x * (0.5f - x * (1.0f / 6.0f - x * (1.0f / 24.0f))));
  const float direct = 1.0f - ms_exp(-x);
  *out = x < 0.0625f ? series : direct;
}
