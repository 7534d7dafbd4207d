/* SPDX-License-Identifier: 0BSD */
#include "ms_math.h"
#include "ms_rules.h"

void ms_in_last(float *state, const float *x, const float *ticks) {
  const float left = *x != 0.0f ? *ticks + 1.0f : state[1] > 0.0f ? state[1] - 1.0f : 0.0f;
  state[0] = left > 0.0f ? 1.0f : 0.0f;
  state[1] = left;
}
