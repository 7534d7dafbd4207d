/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"
#include "ms_rules.h"

void ms_in_order(float *state, const float *first, const float *second, const float *breaker,
                 const float *ticks, int32_t wanted) {
  const float left = *breaker != 0.0f ? 0.0f : state[1];
  if (*second == 0.0f) {
    state[0] = 0.0f;
  } else if (state[2] == 0.0f) {
    state[0] = (left > 0.0f) == (wanted != 0) ? 1.0f : 0.0f;
  }
  state[1] = *first != 0.0f ? *ticks : left > 0.0f ? left - 1.0f : 0.0f;
  state[2] = *second;
}
