/* SPDX-License-Identifier: 0BSD */
#ifndef MS_LOG_SERIES_H
#define MS_LOG_SERIES_H

#include "ms_math.h"

/* This is ms_log, for a loop that should load its constants only once. */
static inline float ms_log_series(float x) {
  /* x = m * 2^exponent with m between sqrt(1/2) and sqrt(2), where 2 atanh(s) converges quickly. */
  const uint32_t root_half = 0x3F3504F3u;
  ms_float_bits_t m;
  m.value = x;
  m.bits += 0x3F800000u - root_half;
  const float exponent = (float)((int32_t)(m.bits >> 23) - 127);
  m.bits = (m.bits & 0x007FFFFFu) + root_half;

  const float s = (m.value - 1.0f) / (m.value + 1.0f), s2 = s * s;
  const float tail = s2 * (0.6666667f + s2 * (0.4f + s2 * (0.2857143f + s2 * 0.2222222f)));
  return exponent * 0.6931472f + (2.0f * s + s * tail);
}

#endif
